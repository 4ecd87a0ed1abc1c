// Three ways to choose a description. Each gives the one that it returns.

import { optimize, splitCases } from "triggerfit";
import { f1Of } from "../dist/core/scoring/metrics.js";
import { mean } from "./shared.js";
import { ORIGINAL, ROUNDS, RUNS, SKILL, simulate } from "./simulation.js";

/** The real `optimize`. `trials` are counted at the agent. */
async function triggerfit(world, seed, { exhaustive = false }, drafter) {
  let trials = 0;
  const result = await optimize({
    skill: { name: SKILL, description: ORIGINAL },
    siblings: world.siblings,
    cases: world.cases,
    agent: ({ query, skills }) => {
      trials++;
      return world.fires(skills.find(({ name }) => name === SKILL).description, query) ? [SKILL] : [];
    },
    proposer: ({ round, train }) =>
      world.propose(
        round,
        train.filter(({ outcome }) => outcome !== "correct"),
      ),
    drafter,
    rounds: ROUNDS,
    runs: RUNS,
    seed,
    exhaustive,
  });
  const [low, high] = result.best.heldOut.intervals.f1;
  const truth = world.trueF1(result.best.description);
  return {
    chosen: result.best.description,
    verdict: result.verdict,
    trials,
    drafts: result.drafts?.cases.length ?? 0,
    covered: low <= truth && truth <= high,
  };
}

/** Scores every description on every case, and replaces the incumbent whenever `beats` says so. */
function everyTrial(world, seed, beats) {
  const { train, validation } = splitCases(world.cases, { seed });
  const measure = (description) => {
    const isWrong = ({ query, shouldTrigger }) =>
      Array.from({ length: RUNS }, () => world.fires(description, query)).filter(Boolean).length >
        RUNS / 2 !==
      shouldTrigger;
    const wrong = validation.filter(isWrong);
    const fn = wrong.filter(({ shouldTrigger }) => shouldTrigger).length;
    const tp = validation.filter(({ shouldTrigger }) => shouldTrigger).length - fn;
    const fp = wrong.length - fn;
    return {
      description,
      trainErrors: train.filter(isWrong),
      wrong: wrong.length,
      fp,
      f1: f1Of({ tp, fp, fn }),
    };
  };
  let best = measure(ORIGINAL);
  for (let round = 1; round <= ROUNDS; round++) {
    for (const candidate of world.propose(round, best.trainErrors).map(measure)) {
      if (beats(candidate, best)) best = candidate;
    }
  }
  return best.description;
}

/** Shares of `seeds` runs. `kept` is of any rewrite, or of the good one where there is one. */
export async function measureRow(scenario, size, seeds) {
  const totals = { kept: 0, inconclusive: 0, covered: 0, trials: 0, literal: 0, bestOfFive: 0 };
  for (const seed of seeds) {
    const world = () => simulate(scenario, size, seed);
    const { good } = world();
    const kept = (chosen) => Number(good ? chosen === good : chosen !== ORIGINAL);
    const ours = await triggerfit(world(), seed, scenario);
    totals.kept += kept(ours.chosen);
    totals.inconclusive += Number(ours.verdict === "inconclusive");
    totals.covered += Number(ours.covered);
    totals.trials += ours.trials;
    totals.literal += kept(
      everyTrial(world(), seed, (next, best) => next.f1 > best.f1 && next.fp <= best.fp),
    );
    totals.bestOfFive += kept(everyTrial(world(), seed, (next, best) => next.wrong < best.wrong));
  }
  return Object.fromEntries(Object.entries(totals).map(([key, total]) => [key, total / seeds.length]));
}

/** The same with a drafter. `trialsIfKept` is the mean over the runs that kept a rewrite. */
export async function measureRowWithDrafter(scenario, size, seeds, wrongLabels) {
  const runs = [];
  for (const seed of seeds) {
    const world = simulate(scenario, size, seed, wrongLabels);
    const run = await triggerfit(world, seed, scenario, world.draft);
    runs.push({ ...run, kept: world.good ? run.chosen === world.good : run.chosen !== ORIGINAL });
  }
  const meanOf = (key, some = runs) => mean(some.map((run) => Number(run[key])));
  return {
    ...Object.fromEntries(["kept", "trials", "drafts", "covered"].map((key) => [key, meanOf(key)])),
    trialsIfKept: meanOf(
      "trials",
      runs.filter(({ kept }) => kept),
    ),
  };
}
