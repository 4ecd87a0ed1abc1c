// The proposer that needs no language model.

import { candidatesWanted } from "../../core/defaults.js";
import type { Brief, Proposal, Proposer, Router } from "../../core/ports.js";
import { isWrong } from "../../core/scoring/outcomes.js";
import { createCopyDetector, whyRefused } from "../../core/skills/candidate-checks.js";
import { oneLine, plural } from "../../util/text.js";
import { shouldStopProposing } from "../stopping.js";
import { type BodySentence, extractBodySentences } from "./body-sentences.js";
import { compose } from "./compose.js";
import { createTrainFitness, type Fitness } from "./fitness.js";
import { wordingOf } from "./join-sentences.js";
import { shortenCandidates } from "./shorten.js";

/**
 * How many sentences of each role to try.
 * Each costs an inference, and early ones say most about a skill's scope.
 */
const MAX_SENTENCES = { summary: 4, use: 10, exclusion: 5, detail: 6 };

type CandidateStream = AsyncGenerator<Proposal["candidates"][number]>;

/**
 * Adds sentences from the body, or with --shorten removes parts.
 * It chooses by how `route` does on the train cases.
 */
export function createLocalProposer(model: string, route: Router): Proposer {
  return {
    name: "local",
    model,
    paid: false,
    priceOfProposal: () => 0,
    isDone: shouldStopProposing,
    // It cannot reason about errors as a model does, so it offers at least two candidates.
    mostCandidates: (round) => Math.max(2, candidatesWanted(round)),
    async propose(brief, { signal }) {
      const { goal, skill, train, earlier, keep, maxLength } = brief;
      const copiesACase = createCopyDetector(
        train.map(({ query }) => query),
        skill.description,
      );
      const tried = new Set(
        [skill, ...earlier].flatMap(({ description }) => [description, `${description}.`]),
      );
      const fitness = createTrainFitness(brief, route, signal);
      // Of several shortened candidates only the shortest would be tested, so one is enough.
      const [drafts, count] =
        goal === "shorten"
          ? [shortenCandidates(brief, fitness), 1]
          : [composeCandidates(brief, fitness, copiesACase), brief.count];
      const candidates = [];
      for await (const draft of drafts) {
        if (tried.has(draft.description) || whyRefused(draft.description, { keep, maxLength, copiesACase }))
          continue;
        tried.add(draft.description);
        if (candidates.push(draft) === count) break;
      }
      return { diagnosis: null, candidates };
    },
  };
}

async function* composeCandidates(
  brief: Brief,
  fitness: Fitness,
  copiesACase: (text: string) => boolean,
): CandidateStream {
  const { skill, train, keep, maxLength } = brief;
  const pool = selectSentences(brief).filter(({ text }) => !copiesACase(text));
  const errorShare = train.filter(isWrong).length / train.length;
  const input = {
    present: skill.description,
    errorShare,
    pool,
    keep: keep.map(oneLine),
    maxLength,
    fitness,
  };
  for await (const description of compose(input)) {
    const added = pool.filter(
      (sentence) =>
        description.includes(wordingOf(sentence)) && !skill.description.includes(wordingOf(sentence)),
    );
    const base = description.startsWith(skill.description) ? "Adds" : "Starts afresh, with";
    yield {
      description,
      approach: `${base} ${plural(added.length, "statement")} from the body, chosen on the train cases`,
    };
  }
}

function selectSentences({ skill, earlier }: Brief): BodySentence[] {
  // Drop sentences that only refused candidates held. They may copy a case that the proposer cannot see.
  const appearsIn = (refused: boolean, sentence: BodySentence): boolean =>
    earlier.some(
      (candidate) => !!candidate.refused === refused && candidate.description.includes(wordingOf(sentence)),
    );
  const remaining = { ...MAX_SENTENCES };
  return extractBodySentences(skill.body).filter(
    (sentence) =>
      (appearsIn(false, sentence) || !appearsIn(true, sentence)) && remaining[sentence.role]-- > 0,
  );
}
