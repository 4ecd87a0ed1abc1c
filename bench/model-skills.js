// Which skills the real-model benchmark takes, and beside which siblings. No rule here looks at a result.
import { join } from "node:path";
import { digest } from "../dist/util/digest.js";
import { jaccard, words } from "../dist/util/text.js";
import { subjectsIn } from "./subjects.js";

const SUITES = [
  "product-on-purpose--pm-skills",
  "eugenelim--agent-ready-repo",
  "elevenlabs--skills",
  "aws-samples--sample-apex-skills",
];
const FEWEST_CASES = 16;
/** A small model's context holds no whole suite. */
const SIBLINGS = 3;

/** From each suite in turn, in the order of their names' digests. */
export function subjectsInOrder(corpus) {
  return SUITES.flatMap((folder) => {
    const dir = join(corpus, "suites", folder);
    return subjectsIn(dir)
      .filter(({ cases }) => cases.length >= FEWEST_CASES)
      .sort((a, b) => (digest(a.skill.name) < digest(b.skill.name) ? -1 : 1))
      .map((subject, turn) => ({ subject, turn }));
  })
    .sort((a, b) => a.turn - b.turn)
    .map(({ subject }) => withNearestSiblings(subject));
}

function withNearestSiblings({ skill, cases, siblings }) {
  const wordsOf = ({ name, description }) => new Set(words(`${name} ${description}`));
  const nearness = (sibling) => jaccard(wordsOf(skill), wordsOf(sibling));
  return {
    skill,
    cases,
    siblings: siblings.toSorted((a, b) => nearness(b) - nearness(a)).slice(0, SIBLINGS),
  };
}
