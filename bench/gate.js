// How often the keep rule keeps what it should not, and finds what it should.

import { once } from "node:events";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import pLimit from "p-limit";
import { measureRow } from "./gate-rules.js";
import { check, printTable } from "./shared.js";
import { SCENARIOS } from "./simulation.js";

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

const percent = (share) => `${(100 * share).toFixed(1)}%`;

async function report() {
  const { values } = parseArgs({
    options: {
      seeds: { type: "string", default: "1000" },
      first: { type: "string", default: "1" },
      quick: { type: "boolean" },
    },
  });
  const seeds = Array.from({ length: Number(values.seeds) }, (_, index) => Number(values.first) + index);
  const limit = pLimit(availableParallelism());
  const measure = (name, size) =>
    limit(async () => {
      const [row] = await once(
        new Worker(new URL(import.meta.url), { workerData: { name, size, seeds } }),
        "message",
      );
      return { name, size, ...row };
    });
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

  console.log(
    `${seeds.length} seeds a row, from ${seeds[0]}. Where one candidate is good, "Kept" is of that one.`,
  );
  const rows = await Promise.all(Object.keys(SCENARIOS).map((name) => measure(name, SIZE)));
  print(rows);
  const sized = values.quick
    ? []
    : await Promise.all(
        OTHER_SIZES.flatMap((size) => [...MAIN, "memorises"].map((name) => measure(name, size))),
      );
  if (values.quick) console.log(`Skipped, because of --quick: ${OTHER_SIZES.join(", ")} cases.\n`);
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

if (isMainThread) await report();
else parentPort.postMessage(await measureRow(SCENARIOS[workerData.name], workerData.size, workerData.seeds));
