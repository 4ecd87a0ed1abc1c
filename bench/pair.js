// How often optimize keeps the rewrites of a pair, on a simulated agent whose truth is known.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import seedrandom from "seedrandom";
import { optimizeTogether } from "triggerfit";
import { memoize } from "../dist/util/memoize.js";
import { check, mean, percent, printTable, temporaryFolder } from "./shared.js";
import { CASE_SD, normalFrom, ORIGINAL, sigmoid } from "./simulation.js";

const SKILLS = ["first", "second"];
const CASES_OF_A_LABEL = 10;
const UNOWNED_LEVEL = -3;
const WRONG_LABELS = 0.02;

/** `levels` says how well each skill gets its own requests, given which of the two have their special candidate. */
const SCENARIOS = {
  "no-op": { levels: () => [1, 1], wordingSd: 0, most: 0.05 },
  lateral: { levels: () => [1, 1], most: 0.1 },
  "one gains, the other loses": {
    levels: ([first]) => (first ? [4, -1] : [1, 1]),
    most: 0.1,
    counts: "special",
  },
  "one rewrite is enough": { levels: ([first]) => (first ? [4, 4] : [0, 0]), counts: "gain" },
  "both are needed": { levels: ([first, second]) => (first && second ? [4, 4] : [0, 0]), counts: "gain" },
  "both, at unrelated ranks": {
    levels: ([first, second]) => (first && second ? [4, 4] : [0, 0]),
    ranksDiffer: true,
    counts: "gain",
  },
};

function writeProject(hasCases) {
  const dir = temporaryFolder();
  for (const name of SKILLS) {
    const folder = join(dir, "skills", name);
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, "SKILL.md"),
      `---\nname: ${name}\ndescription: ${ORIGINAL}\n---\nDoes its own work.\n`,
    );
    const cases = [true, false].flatMap((isOwn) =>
      Array.from({ length: CASES_OF_A_LABEL }, (_, index) => ({
        query: requestOf(name, isOwn, `n${index}`),
        should_trigger: isOwn,
      })),
    );
    if (hasCases) writeFileSync(join(folder, "triggers.json"), JSON.stringify(cases));
  }
  return dir;
}

/** The first character is the index of the skill that it belongs to, or x. */
const requestOf = (name, isOwn, id) => `${isOwn ? SKILLS.indexOf(name) : "x"}${name[0]}${id}`;

async function runOnce({ levels, wordingSd = 1, ranksDiffer, counts }, dir, withDrafts, seed) {
  const random = seedrandom.alea(seed);
  const normal = normalFrom(random);
  const drawSpecial = () => `Candidate 1-${Math.floor(3 * random())}.`;
  const special = [drawSpecial()];
  special.push(ranksDiffer ? drawSpecial() : special[0]);
  const hasSpecial = (texts) => texts.map((text, index) => text === special[index]);
  const caseOf = memoize(() => ({ offset: CASE_SD * normal(), goesTo: Math.floor(2 * random()) }));
  const wordingOf = memoize(() => wordingSd * normal());
  let [trials, drafts] = [0, 0];

  const result = await optimizeTogether({
    dir,
    skills: SKILLS,
    seed,
    agent({ query, skills }) {
      trials++;
      const texts = SKILLS.map((name) => skills.find((skill) => skill.name === name).description);
      const [owner, { offset, goesTo }] = [Number(query[0]), caseOf(query)];
      const level = levels(hasSpecial(texts))[owner] ?? UNOWNED_LEVEL;
      const loads = random() < sigmoid(level + offset + wordingOf(`${query} ${texts}`));
      if (Number.isNaN(owner)) return loads ? [SKILLS[goesTo]] : [];
      // Half of the requests that their own skill misses go to the other.
      return loads ? [SKILLS[owner]] : goesTo === owner ? [] : [SKILLS[goesTo]];
    },
    proposer: ({ round, count }) => Array.from({ length: count }, (_, rank) => `Candidate ${round}-${rank}.`),
    drafter: withDrafts
      ? ({ name, positives, negatives }) =>
          [...Array(positives).fill(true), ...Array(negatives).fill(false)].map((shouldTrigger) => ({
            query: requestOf(name, shouldTrigger !== random() < WRONG_LABELS, `d${drafts++}`),
            shouldTrigger,
          }))
      : undefined,
  });
  const chosen = hasSpecial(result.skills.map(({ best }) => best.description));
  const isKept = { special: chosen[0], gain: levels(chosen)[0] > 0 }[counts] ?? result.verdict === "improved";
  return { kept: Number(isKept), trials };
}

const { values } = parseArgs({ options: { seeds: { type: "string", default: "1000" } } });
const COLUMNS = [
  ["No cases, with drafts", writeProject(false), true],
  ["20 cases each, with drafts", writeProject(true), true],
  ["20 cases each, no drafts", writeProject(true), false],
];
const rows = [];
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  const cells = [];
  for (const [, dir, withDrafts] of COLUMNS) {
    const runs = [];
    for (let seed = 1; seed <= Number(values.seeds); seed++)
      runs.push(await runOnce(scenario, dir, withDrafts, seed));
    cells.push({ kept: mean(runs.map(({ kept }) => kept)), trials: mean(runs.map(({ trials }) => trials)) });
  }
  rows.push({ name, most: scenario.most, cells });
}

console.log(`${values.seeds} seeds a cell. Each has the share of runs that kept it, and their mean trials.`);
printTable(
  ["Scenario", ...COLUMNS.map(([title]) => title)],
  rows.map(({ name, cells }) => [
    name,
    ...cells.map(({ kept, trials }) => `${percent(kept)}, ${Math.round(trials)}`),
  ]),
);
for (const { name, most, cells } of rows.filter((row) => row.most)) {
  const kept = Math.max(...cells.map((cell) => cell.kept));
  check(`${name} is kept in at most ${percent(most)}`, percent(kept), kept <= most);
}
