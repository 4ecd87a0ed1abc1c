// Chooses the local agent's three settings, to be copied into src/agents/local/router.ts.
import { createEmbedder } from "../dist/agents/local/embedder.js";
import { filesFromHub } from "../dist/agents/local/model-files.js";
import { createMatcher, margins } from "../dist/agents/local/router.js";
import { f1Of } from "../dist/core/scoring/metrics.js";
import { calibrationSuites } from "./calibration-data.js";
import { corpusArgument, hub, mean, printTable } from "./shared.js";

// Real agents are reluctant to load a skill. So of the settings whose F1 is this close to the best,
// the one with the fewest false triggers is taken.
const AS_GOOD = 0.005;

const steps = (from, to, step) =>
  Array.from({ length: Math.round((to - from) / step) + 1 }, (_, index) => +(from + index * step).toFixed(2));

async function matchesOf({ skills }, match) {
  const scored = [];
  for (const [index, { cases }] of skills.entries()) {
    if (!cases.some(({ shouldTrigger }) => shouldTrigger)) continue;
    const rows = [];
    for (const { query, shouldTrigger } of cases)
      rows.push({ shouldTrigger, matches: await match(query, skills) });
    scored.push({ index, rows });
  }
  return scored;
}

function skillRates({ index, rows }, calibration) {
  const counts = { tp: 0, fp: 0, fn: 0 };
  for (const { shouldTrigger, matches } of rows) {
    if (margins(matches, calibration)[index] >= 0) counts[shouldTrigger ? "tp" : "fp"]++;
    else if (shouldTrigger) counts.fn++;
  }
  const negatives = rows.filter(({ shouldTrigger }) => !shouldTrigger).length;
  return { f1: f1Of(counts), falseTriggerRate: negatives && counts.fp / negatives };
}

async function calibrate(suites, embed, keywordWeights) {
  const match = createMatcher(embed);
  const matched = [];
  for (const suite of suites) matched.push(await matchesOf(suite, match));
  const grid = keywordWeights
    .flatMap((keywordWeight) =>
      steps(0.02, 0.3, 0.02).flatMap((floor) =>
        steps(0.5, 1, 0.05).map((shareOfBest) => ({ keywordWeight, floor, shareOfBest })),
      ),
    )
    .map((calibration) => {
      const rates = matched.map((skills) => skills.map((skill) => skillRates(skill, calibration)));
      const bySuite = (key) => rates.map((skills) => mean(skills.map((skill) => skill[key])));
      return {
        ...calibration,
        bySuite: bySuite("f1"),
        f1: mean(bySuite("f1")),
        falseTriggerRate: mean(bySuite("falseTriggerRate")),
      };
    });
  const best = Math.max(...grid.map(({ f1 }) => f1));
  return grid
    .filter(({ f1 }) => f1 >= best - AS_GOOD)
    .sort((a, b) => a.falseTriggerRate - b.falseTriggerRate)[0];
}

const suites = calibrationSuites(corpusArgument("bench:calibrate"));
const chosen = [
  await calibrate(suites, await createEmbedder(await filesFromHub(hub)), steps(0.1, 0.6, 0.1)),
  await calibrate(suites, null, [1]),
];
printTable(
  ["", "With embeddings", "Keywords alone"],
  [
    ...["keywordWeight", "floor", "shareOfBest", "f1", "falseTriggerRate"].map((key) => [
      key,
      ...chosen.map((choice) => choice[key]),
    ]),
    ...suites.map(({ name }, index) => [`F1, ${name}`, ...chosen.map(({ bySuite }) => bySuite[index])]),
  ],
);
