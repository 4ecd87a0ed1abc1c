// Rules for skills that are installed together: duplicate names, listing budgets and overlap.
import { groupedBy } from "../core/grouping.js";
import type { Origin } from "../core/remarks.js";
import { firstNames } from "../core/text.js";
import { shown } from "../files/paths.js";
import type { SkillFile } from "../files/skill-file.js";
import { type Finding, finding } from "./findings.js";
import {
  CLAUDE_BUDGETS,
  CODEX_BUDGET,
  claudeOverflow,
  codexOverflow,
  type Installed,
  type Overflow,
} from "./listings.js";
import { closestPairs } from "./overlap.js";

const PAIRS_SHOWN = 5;
const LOSERS_NAMED = 30;

type Member = SkillFile & Installed;

export function collectionFindings(skills: readonly Member[]): Finding[] {
  return [...duplicateNames(skills), ...budgets(skills), ...overlaps(skills)];
}

function originOf({ path, head }: SkillFile): Origin {
  return { file: shown(path), line: head.node.line };
}

function duplicateNames(skills: readonly Member[]): Finding[] {
  return [...groupedBy(skills, ({ name }) => name)].flatMap(([name, [first, ...others]]) => {
    const problem = `${shown((first as Member).path)} is also named ${name}, so Gemini CLI and OpenCode list only one of them.`;
    return others.map((skill) => finding("duplicate-name", [name], originOf(skill), problem, "Rename one."));
  });
}

function budgets(skills: readonly Member[]): Finding[] {
  const count = (number: number): string => number.toLocaleString("en");
  const over = ({ losers, excess }: Overflow, budget: string, unit: string, fate: string): Finding[] => {
    const names = losers.map(({ name }) => name);
    const problem = `the list of skills is ${count(excess)} ${unit} over the budget of ${budget}, which ${fate} ${names.length} of ${skills.length}: ${firstNames(names, LOSERS_NAMED)}.`;
    const cure = "Shorten the descriptions, or split the collection into plugins that are installed apart.";
    return losers
      .slice(0, 1)
      .map((first) => finding("listing-budget", names, originOf(first as Member), problem, cure));
  };
  const claude = (budget: number, models: string): Finding[] =>
    over(
      claudeOverflow(skills, budget),
      `Claude Code on ${models} (${count(budget)})`,
      "characters",
      "drops the description of",
    );
  const codex = codexOverflow(skills);
  return [
    ...claude(CLAUDE_BUDGETS.current, "current models"),
    ...claude(CLAUDE_BUDGETS.older, "4.5 and 4.6 models"),
    ...over(
      codex,
      `Codex (${count(CODEX_BUDGET)})`,
      "tokens",
      `cuts to about ${codex.length} characters the description of`,
    ),
  ];
}

function overlaps(skills: readonly Member[]): Finding[] {
  const unique = [...new Map(skills.map((skill) => [skill.name, skill])).values()];
  return closestPairs(unique, PAIRS_SHOWN).map(({ skills: [a, b], similarity, shared }) =>
    finding(
      "overlap",
      [a.name, b.name],
      originOf(a),
      `the descriptions of ${a.name} and ${b.name} overlap (similarity ${similarity.toFixed(2)}; they share ${shared.join(", ")}).`,
      "Say in each what sets it apart, and give each the other's requests as negatives.",
    ),
  );
}
