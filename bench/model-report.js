// The real-model benchmark's rewrites and tables.

import { scoreOf } from "../dist/core/scoring/metrics.js";
import { differenceOf } from "../dist/core/stats/permutation-test.js";
import { printTable } from "./shared.js";

const TEXTS = { vague: "Vague", model: "Model's rewrite", local: "Local's rewrite", author: "Author's" };
const OPTIMIZED = ["model", "local"];
const ENDINGS = ["kept", "unproven", "no rewrite"];

const endingOf = ({ verdict, rewritten }) => ENDINGS[verdict === "improved" ? 0 : rewritten ? 1 : 2];
const withInterval = ({ f1, intervals }) =>
  `${f1.toFixed(2)} (${intervals.f1.map((end) => end.toFixed(2)).join(" to ")})`;

export function printRewrites(result) {
  console.log(result.name);
  for (const text of OPTIMIZED) {
    const { verdict, description } = result[text];
    console.log(`  ${TEXTS[text]} (${verdict}, ${endingOf(result[text])}): ${description}`);
  }
  for (const { description, reason } of result.model.candidates) {
    if (description !== result.model.description) console.log(`  Not taken (${reason}): ${description}`);
  }
  console.log();
}

export function printFigures(results) {
  const texts = Object.keys(TEXTS);
  printTable(
    ["F1 held away (95%)", "Cases", ...Object.values(TEXTS)],
    results.map((result) => [
      result.name,
      result.vague.cases.length,
      ...texts.map((text) => withInterval(result[text].score)),
    ]),
  );

  const byEnding = OPTIMIZED.flatMap((text) =>
    ENDINGS.slice(0, 2).map((ending) => [
      `${TEXTS[text]}, ${ending}`,
      text,
      results.filter((result) => endingOf(result[text]) === ending),
    ]),
  );
  printTable(
    ["Pooled", "Skills", "F1 (95%)", "Positives", "Negatives", "Gain", "Fixed", "Broken", "p"],
    [...texts.map((text) => [TEXTS[text], text, results]), ...byEnding]
      .filter(([, , some]) => some.length > 0)
      .map(([label, text, some]) => [label, some.length, ...pooledFigures(some, text)]),
  );

  const verdicts = ["improved", "inconclusive", "unchanged"];
  printTable(
    ["Optimized on", ...verdicts, "Trials"],
    OPTIMIZED.map((text) => [
      text,
      ...verdicts.map((verdict) => results.filter((result) => result[text].verdict === verdict).length),
      results.reduce((sum, result) => sum + result[text].usage.trials + result[text].usage.cached, 0),
    ]),
  );
}

/** How many positives and negatives fired, and the gain over the vague text on the same skills. */
function pooledFigures(results, text) {
  // Two skills may have the same case.
  const pool = (from) =>
    results.flatMap((result) => result[from].cases.map((c) => ({ ...c, id: `${result.name} ${c.id}` })));
  const score = scoreOf(pool(text));
  const { tp, fp, fn, tn } = score.counts;
  const { f1, fixed, broken, pValue } = differenceOf(pool("vague"), pool(text));
  return [withInterval(score), `${tp} of ${tp + fn}`, `${fp} of ${fp + tn}`, f1, fixed, broken, pValue];
}
