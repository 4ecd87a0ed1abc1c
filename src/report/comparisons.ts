// A collection's scores before and after, over the cases of all its skills.
import type { CaseResult, Collection, OptimizeAllResult } from "../core/documents.js";
import { scoreOf } from "../core/metrics.js";
import { paired } from "../core/outcomes.js";
import { keptRewrite } from "../core/rewrites.js";
import { plural } from "../core/text.js";
import { type Comparison, HELD_OUT, type ScoreColumn } from "./scores.js";

export function beforeAndAfter(
  pairs: readonly (readonly [CaseResult[], CaseResult[]])[],
  titles = ["Before", "After"],
): ScoreColumn[] {
  return titles.map((title, side) => ({ title, score: scoreOf(pairs.flatMap((pair) => pair[side] ?? [])) }));
}

export function collectionColumns({ skills, overall }: Collection, titles?: string[]): ScoreColumn[] {
  const pairs = skills.flatMap(({ before, cases }) => (before ? [paired(before.cases, cases)] : []));
  return pairs.length > 0 ? beforeAndAfter(pairs, titles) : [{ title: "Now", score: overall }];
}

export function searchComparisons({ skills, check }: OptimizeAllResult): Comparison[] {
  const heldOut = (["test", "validation"] as const).flatMap((split) => {
    const kept = skills.filter(
      (finding) => keptRewrite(finding) && finding.heldOutSplit === split && finding.best.heldOut,
    );
    const cases = kept.flatMap(({ best }) => best.cases).length;
    const title = `Held-out: ${cases} ${HELD_OUT[split]}`;
    const columns = beforeAndAfter(kept.map(({ original, best }) => [original.cases, best.cases]));
    return kept.length > 0
      ? { title, note: `These are the cases of the ${plural(kept.length, "rewritten skill")}.`, columns }
      : [];
  });
  if (!check) return heldOut;
  const cases = check.skills.flatMap((skill) => skill.cases).length;
  const note = skills.some(keptRewrite)
    ? "These include the cases that chose the rewrites, which flatters them."
    : null;
  return [
    ...heldOut,
    { title: `The whole collection: ${plural(cases, "case")}`, note, columns: collectionColumns(check) },
  ];
}
