// Whether the local agent errs as real agents do and ranks real gains, and what its proposer and the README's run give.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadLocalModel } from "../dist/agents/local/agent.js";
import { searchSettings } from "../dist/core/schema/settings.js";
import { prepareOptimize } from "../dist/engine/optimize/optimize.js";
import { createLocalProposer } from "../dist/proposers/local/proposer.js";
import { loadsWith, ratesOf, readRecords, scoreGains } from "./local-records.js";
import { check, corpusArgument, hub, newRun, printTable, requireModel } from "./shared.js";
import { subjectsIn } from "./subjects.js";

const OTHER_SUITES = [
  "product-on-purpose--pm-skills",
  "eugenelim--agent-ready-repo",
  "elevenlabs--skills",
  "aws-samples--sample-apex-skills",
];
const README_SEEDS = 10;
/** The settings were chosen with seeds up to 30 in view, so these give the fairer rate. */
const FRESH_SEEDS = { from: 101, count: 50 };

const corpus = corpusArgument("bench:local");
const records = readRecords(corpus);
const model = await requireModel();
const judges = {
  "the recorded model": (item) => item.recorded,
  local: loadsWith(model.route),
  "keywords alone": loadsWith((await loadLocalModel("keywords", hub)).route),
  "routing-v1": loadsWith((await loadLocalModel(undefined, hub, ".", "v1")).route),
};

async function showRates(title, samples, names = Object.keys(judges)) {
  const rates = {};
  for (const name of names) rates[name] = await ratesOf(samples, judges[name]);
  const cases = samples.flatMap((sample) => sample.cases).length;
  const rows = names.map((name) => {
    const { falseTriggers, recall } = rates[name];
    return [name, Number.isNaN(falseTriggers) ? "no negatives" : falseTriggers, recall];
  });
  printTable([`${title}, ${cases} cases`, "False triggers", "Recall"], rows);
  return rates.local;
}

/** The skills of these suites that are not in the record, each beside its whole suite. */
function otherSkills() {
  const inRecord = new Set(records.skills.map(({ name }) => name));
  return OTHER_SUITES.flatMap((suite) => subjectsIn(join(corpus, "suites", suite)))
    .filter(({ skill }) => !inRecord.has(skill.name))
    .map(({ skill, siblings, cases }) => ({
      skills: [skill, ...siblings],
      cases: cases.map((item) => ({ ...item, skill: skill.name })),
    }));
}

function optimize(subject, seed) {
  const proposer = createLocalProposer(model.name, model.route);
  const options = { ...searchSettings.parse({}), proposer, patchFor: () => "" };
  return prepareOptimize(newRun(model, seed), subject, options).perform();
}

/** Grammar cannot be measured, so each skill's first candidate is printed. */
async function countCandidatesFromVague() {
  let count = 0;
  for (const { name, descriptions, body, siblings, cases } of records.skills) {
    const skill = { name, description: descriptions.vague, body };
    const own = cases.map(({ query, shouldTrigger }) => ({ query, shouldTrigger, expectedSkill: null }));
    const { rounds, verdict } = await optimize({ skill, siblings, cases: own }, 1);
    const [first] = rounds.flatMap(({ candidates }) => candidates).filter(({ train }) => train);
    console.log(`${name} (${verdict})\n  ${first?.description ?? "no candidate"}\n`);
    if (first) count++;
  }
  return count;
}

/** For each seed, whether the README's run is improved with a higher held-out F1 and no more false triggers. */
async function readmeRuns(from, count) {
  const documents = fileURLToPath(new URL("../suites/documents", import.meta.url));
  const subject = subjectsIn(documents).find(({ skill }) => skill.name === "pdf-forms");
  const runs = [];
  for (let seed = from; seed < from + count; seed++) {
    const { verdict, original, best } = await optimize(subject, seed);
    const [before, after] = [original.heldOut, best.heldOut];
    const borneOut = after.f1 > before.f1 && after.counts.fp <= before.counts.fp;
    runs.push({ improved: verdict === "improved", borneOut });
  }
  return runs;
}

const record = await showRates("routing-record", records.authors);
const pluginKit = await showRates("plugin-kit", records.pluginKit);
await showRates("svelte-claude-skills", records.svelte);
await showRates("Skills not used to calibrate", otherSkills(), Object.keys(judges).slice(1));

const gains = await scoreGains(records.gains, judges.local);
printTable(
  ["Real gain", "F1 of the old text", "Of the new"],
  gains.map(({ name, before, after }) => [name, before, after]),
);
const candidates = await countCandidatesFromVague();
const [first, fresh] = [
  await readmeRuns(1, README_SEEDS),
  await readmeRuns(FRESH_SEEDS.from, FRESH_SEEDS.count),
];
const countImproved = (runs) => runs.filter(({ improved }) => improved).length;
console.log(`The README's run is improved on ${countImproved(fresh)} of ${fresh.length} further seeds.\n`);

for (const [name, { falseTriggers, recall }, most, least] of [
  ["routing-record", record, 0.15, 0.45],
  ["plugin-kit", pluginKit, 0.2, 0.55],
]) {
  check(`false triggers on ${name} are at most ${most}`, falseTriggers.toFixed(3), falseTriggers <= most);
  check(`recall on ${name} is at least ${least}`, recall.toFixed(3), recall >= least);
}
const ranked = gains.filter((gain) => gain.ranked).length;
check("all real gains but one rank higher", `${ranked} of ${gains.length}`, ranked >= gains.length - 1);
const skills = records.skills.length;
check("all vague skills but one get a candidate", `${candidates} of ${skills}`, candidates >= skills - 1);
check(
  "the README's run is improved on seed 1, and on 8 of seeds 1 to 10",
  `${countImproved(first)} of ${first.length}`,
  first[0].improved && countImproved(first) >= 8,
);
const unsupported = [...first, ...fresh].filter(({ improved, borneOut }) => improved && !borneOut).length;
check("the held-out cases bear out each of those verdicts", `${unsupported} do not`, unsupported === 0);
