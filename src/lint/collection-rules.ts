// Skills that are installed together.
import { dirname, relative, sep } from "node:path";
import type { Origin } from "../core/remarks.js";
import { excerpt, firstNames } from "../core/text.js";
import type { SkillEntry } from "../files/discovery.js";
import { isInside, portablePath, shown } from "../files/paths.js";
import { installs, type Plugins } from "../files/plugins.js";
import type { SkillFile } from "../files/skill-file.js";
import { type Finding, finding, findingOf } from "./findings.js";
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

/** `entries` are those in scope, and `all` every skill that was found. */
export function marketplaceFindings(
  entries: readonly SkillEntry[],
  all: readonly SkillEntry[],
  plugins: Plugins,
): Finding[] {
  const findings: Finding[] = [];
  for (const marketplace of new Set(entries.flatMap(({ path }) => plugins.marketplaceOf(path) ?? []))) {
    const { root, origin, deadPaths } = marketplace;
    for (const dead of deadPaths)
      findings.push(
        finding(
          "manifest",
          [],
          dead,
          `the path ${excerpt(dead.path, 120)} leads to no folder of this marketplace.`,
          "Mend it, or remove it.",
        ),
      );
    const installed = all.filter(({ folders }) =>
      folders.some((folder) => marketplace.plugins.some((plugin) => installs(plugin, folder))),
    );
    for (const { name, path } of entries) {
      if (plugins.marketplaceOf(path) !== marketplace || installed.some((other) => other.name === name))
        continue;
      // Hidden folders serve the repository's own developers, and a skill inside another is a part of it.
      const isPrivate = relative(root, path)
        .split(sep)
        .some((part) => /^(?:\..+|tests?|fixtures|evals|templates?)$/.test(part));
      if (
        isPrivate ||
        installed.some((other) => dirname(other.path) !== root && isInside(dirname(other.path), path))
      )
        continue;
      const cure = `Add "./${portablePath(root, dirname(path))}" to a plugin's "skills", or give it a plugin of its own.`;
      findings.push(
        finding(
          "not-in-marketplace",
          [name],
          origin,
          `${name} is missing from the marketplace: no plugin installs it.`,
          cure,
        ),
      );
    }
  }
  return [...findings, ...plugins.errors.map(({ remark }) => findingOf("manifest", [], remark))];
}

function originOf({ path, head }: SkillFile): Origin {
  return { file: shown(path), line: head.node.line };
}

function duplicateNames(skills: readonly Member[]): Finding[] {
  const seen = new Map<string, Member>();
  return skills.flatMap((skill) => {
    const first = seen.get(skill.name);
    if (!first) return seen.set(skill.name, skill) && [];
    const problem = `${shown(first.path)} is also named ${skill.name}, so Gemini CLI and OpenCode list only one of them.`;
    return finding("duplicate-name", [skill.name], originOf(skill), problem, "Rename one.");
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
