// How often optimize keeps what it should not, and finds what it should: with a drafter, and without.

import { once } from "node:events";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import pLimit from "p-limit";
import { measureRow, measureRowWithDrafter } from "./gate-rules.js";
import { check, percent, printTable } from "./shared.js";
import { DRAFTER_SCENARIOS, SCENARIOS } from "./simulation.js";

const AUTHORS_CASES = [0, 10, 20];
const NOT_BETTER = { most: 0.02, trials: { 0: 150, 20: 220 } };
/** With a drafter. Where 10% of the drafts are wrongly labelled, only the targets that have a `most` apply. */
const TARGETS = {
  "no-op": NOT_BETTER,
  lateral: NOT_BETTER,
  memorises: NOT_BETTER,
  "lateral, wording sd 2": NOT_BETTER,
  "memorises, wording sd 2": NOT_BETTER,
  pushy: { most: 0.05, trials: { 0: 175, 20: 230 } },
  "good, but steals": { most: 0.05 },
  "one good": { least: 0.8, trials: { 0: 180, 20: 230 } },
  realistic: { least: 0.57, trials: { 0: 215, 20: 240 } },
};
/** These are reported with no author's cases and 2% wrong labels alone. */
const FURTHER = [
  "lateral, deterministic",
  "lateral, 7 candidates",
  "lateral, favoured by the drafts",
  "good, with a sibling",
  "one modestly good",
  "realistic, 7 candidates",
];

async function reportWithDrafter(measure, quick) {
  const head = ["Scenario", "Cases", "Kept", "Trials", "Trials if kept", "Drafts", "Covered"];
  const table = async (title, wrongLabels, cells) => {
    const rows = await Promise.all(cells.map(([name, size]) => measure({ name, size, wrongLabels })));
    console.log(`${title}, and ${percent(wrongLabels)} of the drafts wrongly labelled`);
    printTable(
      head,
      rows.map(({ name, size, kept, trials, trialsIfKept, drafts, covered }) => [
        name,
        size,
        percent(kept),
        ...[trials, trialsIfKept, drafts].map((value) => Math.round(value) || ""),
        percent(covered),
      ]),
    );
    return rows;
  };
  const cells = Object.keys(TARGETS).flatMap((name) => AUTHORS_CASES.map((size) => [name, size]));
  const rows = await table("With a drafter", 0.02, cells);
  if (quick) console.log("Skipped, because of --quick: 10% wrong labels, and the further scenarios.\n");
  else {
    rows.push(...(await table("With a drafter", 0.1, cells)).filter(({ name }) => TARGETS[name].most));
    await table(
      "Further scenarios",
      0.02,
      FURTHER.map((name) => [name, 0]),
    );
  }

  for (const { name, size, wrongLabels, kept, trials } of rows) {
    const { most, least, trials: { [size]: mostTrials } = {} } = TARGETS[name];
    const bound = most ? `at most ${percent(most)}` : `at least ${percent(least)}`;
    check(
      `${name}, ${size} cases, ${percent(wrongLabels)} wrong: kept in ${bound}${mostTrials ? `, with at most ${mostTrials} trials` : ""}`,
      `${percent(kept)}, ${trials.toFixed(1)}`,
      (most ? kept <= most : kept >= least) && !(trials > mostTrials),
    );
  }
}

const SIZE = 20;
const OTHER_SIZES = [12, 60, 200];
const MAIN = ["no-op", "lateral", "pushy", "one good"];
const MOST_KEPT = {
  "no-op": 0.03,
  lateral: 0.1,
  pushy: 0.1,
  memorises: 0.1,
  "good, but steals": 0.1,
  "lateral, deterministic": 0.1,
};

async function reportWithoutDrafter(measure, quick) {
  const print = (rows) =>
    printTable(
      ["Scenario", "Cases", "Kept", "Literal rule", "Best of five", "Inconclusive", "Trials", "Covered"],
      rows.map((row) => [
        row.name,
        row.size,
        ...[row.kept, row.literal, row.bestOfFive, row.inconclusive].map(percent),
        Math.round(row.trials),
        percent(row.covered),
      ]),
    );

  console.log("Without a drafter");
  const rows = await Promise.all(Object.keys(SCENARIOS).map((name) => measure({ name, size: SIZE })));
  print(rows);
  const sized = quick
    ? []
    : await Promise.all(
        OTHER_SIZES.flatMap((size) => [...MAIN, "memorises"].map((name) => measure({ name, size }))),
      );
  if (quick) console.log(`Skipped, because of --quick: ${OTHER_SIZES.join(", ")} cases.\n`);
  else print(sized);

  for (const { name, kept, trials } of rows) {
    const most = MOST_KEPT[name];
    if (most) check(`${name} is kept in at most ${percent(most)}`, percent(kept), kept <= most);
    if (name === "one good") check("the good one wins in at least 62%", percent(kept), kept >= 0.62);
    if (MAIN.includes(name)) check(`${name} takes at most 200 trials`, trials.toFixed(1), trials <= 200);
  }
  const covered = Math.min(...[...rows, ...sized].map((row) => row.covered));
  check("in every row the interval covers the true F1 in at least 90%", percent(covered), covered >= 0.9);
}

async function report() {
  const { values } = parseArgs({
    options: {
      seeds: { type: "string", default: "1000" },
      first: { type: "string", default: "1" },
      quick: { type: "boolean" },
      draft: { type: "boolean" },
      "no-draft": { type: "boolean" },
    },
  });
  const seeds = Array.from({ length: Number(values.seeds) }, (_, index) => Number(values.first) + index);
  const limit = pLimit(availableParallelism());
  const measure = (row) =>
    limit(async () => {
      const [measured] = await once(
        new Worker(new URL(import.meta.url), { workerData: { ...row, seeds } }),
        "message",
      );
      return { ...row, ...measured };
    });
  console.log(
    `${seeds.length} seeds a row, from ${seeds[0]}. Where one candidate is good, "Kept" is of that one.\n`,
  );
  if (values["no-draft"]) console.log("Skipped, because of --no-draft: the rows with a drafter.\n");
  else await reportWithDrafter(measure, values.quick);
  if (values.draft) console.log("Skipped, because of --draft: the rows without a drafter.");
  else await reportWithoutDrafter(measure, values.quick);
}

if (isMainThread) await report();
else {
  const { name, size, seeds, wrongLabels } = workerData;
  const scenario = SCENARIOS[name] ?? DRAFTER_SCENARIOS[name];
  const measure = wrongLabels === undefined ? measureRow : measureRowWithDrafter;
  parentPort.postMessage(await measure(scenario, size, seeds, wrongLabels));
}
