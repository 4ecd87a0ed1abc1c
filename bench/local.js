// How well the local agent routes, and how much of a good description the local proposer wins back.
import { join } from "node:path";
import { loadLocalModel } from "../dist/agents/local/agent.js";
import { f1Of } from "../dist/core/scoring/metrics.js";
import { readJsonLines } from "./calibration-data.js";
import { evaluated, recovery } from "./recovery.js";
import { check, corpusArgument, hub, mean, printTable, requireModel } from "./shared.js";
import { subjectsIn } from "./subjects.js";

const SUITES = {
  "pm-skills": "product-on-purpose--pm-skills",
  "agent-ready-repo": "eugenelim--agent-ready-repo",
  elevenlabs: "elevenlabs--skills",
  "sample-apex-skills": "aws-samples--sample-apex-skills",
};
const SEEDS = [1, 2, 3];

const corpus = corpusArgument("bench:local");
const [model, keywords] = [await requireModel(), await loadLocalModel("keywords", hub)];

const suites = Object.entries(SUITES).map(([name, folder]) => {
  const dir = join(corpus, "suites", folder);
  return { name, subjects: subjectsIn(dir) };
});

async function each(items, measure) {
  const results = [];
  for (const item of items) results.push(await measure(item));
  return results;
}

async function authorsDescriptions() {
  const rows = await each(suites, async ({ name, subjects }) => {
    const meanF1 = async (used) =>
      mean(await each(subjects, async (s) => (await evaluated(used, s)).score.f1));
    return [name, subjects.length, await meanF1(model), await meanF1(keywords)];
  });
  const means = [2, 3].map((column) => mean(rows.map((row) => row[column])));
  printTable(
    ["Authors' descriptions", "Skills", "Mean F1", "Keywords alone"],
    [...rows, ["mean", "", ...means]],
  );
  return means[0];
}

async function haikuRecord() {
  const skills = readJsonLines(corpus, "haiku-record/skills.jsonl");
  const cases = readJsonLines(corpus, "haiku-record/cases.jsonl");
  const firedOn = (used) =>
    each(
      cases,
      async ({ query, skill }) =>
        (await used.route(query, skills))[skills.findIndex((s) => s.name === skill)] >= 0,
    );
  const row = (name, fired) => {
    const count = (label, firing) =>
      cases.filter((c, index) => c.should_trigger === label && fired[index] === firing).length;
    const [tp, fp, fn] = [count(true, true), count(false, true), count(true, false)];
    const agreement = mean(cases.map((c, index) => Number(c.haiku_fired === fired[index])));
    return [name, f1Of({ tp, fp, fn }), tp / (tp + fp), tp / (tp + fn), agreement];
  };
  printTable(
    [`haiku-record, ${cases.length} cases`, "F1", "Precision", "Recall", "Agrees with Haiku"],
    [
      row(
        "Claude Haiku 4.5",
        cases.map((c) => c.haiku_fired),
      ),
      row("local", await firedOn(model)),
      row("keywords alone", await firedOn(keywords)),
    ],
  );
}

async function recoveries() {
  const all = [];
  const rows = await each(suites, async ({ name, subjects }) => {
    console.error(`Optimizing ${name}...`);
    const runs = (
      await each(subjects, (subject) => each(SEEDS, (seed) => recovery(model, subject, seed)))
    ).flat();
    all.push(...runs);
    const column = (start, time) => mean(runs.map((run) => run[start][time]));
    return [
      name,
      column("vague", "before"),
      column("vague", "after"),
      column("author", "before"),
      column("author", "after"),
    ];
  });
  const means = [1, 2, 3, 4].map((column) => mean(rows.map((row) => row[column])));
  const wonBack = ([vague, recovered, author]) => (recovered - vague) / (author - vague);
  const percent = (share) => `${Math.round(share * 100)}%`;
  printTable(
    ["F1 on the third", "Vague", "Optimized", "Author's", "Optimized", "Won back"],
    [...rows, ["mean", ...means]].map((row) => [...row, percent(wonBack(row.slice(1)))]),
  );

  const verdictRows = ["vague", "author"].flatMap((start) =>
    ["improved", "inconclusive", "unchanged", "refused"].map((verdict) => {
      const moves = all.flatMap((run) =>
        run[start].verdict === verdict ? run[start].after - run[start].before : [],
      );
      const count = (sign) => moves.filter((move) => Math.sign(move) === sign).length;
      return [`${start}, ${verdict}`, moves.length, count(1), count(0), count(-1)];
    }),
  );
  printTable(["Start, verdict", "Runs", "Third rose", "Level", "Fell"], verdictRows);
  return { wonBack: wonBack(means), percent: percent(wonBack(means)), change: means[3] - means[2] };
}

const f1 = await authorsDescriptions();
await haikuRecord();
const { wonBack, percent, change } = await recoveries();
check("mean F1 of the authors' descriptions is at least 0.83", f1.toFixed(3), f1 >= 0.83);
check("at least 60% of the gap is won back", percent, wonBack >= 0.6);
check("F1 does not fall from the author's description", change.toFixed(3), change >= 0);
