// What `optimize --all --shorten` saves of the authors' descriptions, and what that costs on cases held away from it.
import { join } from "node:path";
import seedrandom from "seedrandom";
import { searchSettings } from "../dist/core/schema/settings.js";
import { prepareEval } from "../dist/engine/evaluate/evaluate.js";
import { prepareOptimizeAll } from "../dist/engine/optimize/collection.js";
import { createLocalProposer } from "../dist/proposers/local/proposer.js";
import { check, corpusArgument, mean, newRun, percent, printTable, requireModel } from "./shared.js";
import { subjectsIn } from "./subjects.js";

const SEEDS = [1, 2, 3];
const [suite = "product-on-purpose--pm-skills"] = process.argv.slice(3);

const subjects = subjectsIn(join(corpusArgument("bench:shorten"), "suites", suite));
const model = await requireModel();
const everySkill = new Map(
  subjects.flatMap(({ skill, siblings }) => [skill, ...siblings]).map((skill) => [skill.path, skill]),
);
const allCharacters = [...everySkill.values()].reduce((sum, skill) => sum + [...skill.description].length, 0);

/** A seeded third of each label. */
function holdAway({ skill, cases }, seed) {
  const random = seedrandom(`${skill.name} ${seed}`);
  const away = [true, false].flatMap((label) => {
    const drawn = cases
      .filter(({ shouldTrigger }) => shouldTrigger === label)
      .map((item) => ({ item, draw: random() }))
      .sort((a, b) => a.draw - b.draw);
    return drawn.slice(0, Math.round(drawn.length / 3)).map(({ item }) => item);
  });
  return { away, rest: cases.filter((item) => !away.includes(item)) };
}

async function measure(seed) {
  const parts = subjects.map((subject) => ({ subject, ...holdAway(subject, seed) }));
  // Nor may a held-away query come back as a sibling's case.
  const heldAway = new Set(parts.flatMap(({ away }) => away.map(({ query }) => query)));
  const seen = (cases = []) => cases.filter(({ query }) => !heldAway.has(query));
  const given = subjects.map(({ skill, siblings, cases }) => ({
    skill,
    siblings: siblings.map((sibling) => ({ ...sibling, cases: seen(sibling.cases) })),
    cases: seen(cases),
  }));
  const options = {
    ...searchSettings.parse({ shorten: true }),
    proposer: createLocalProposer(model.name, model.route),
    patchFor: () => "",
  };
  const { skills, characters } = await prepareOptimizeAll(newRun(model, seed), given, options).perform();

  const rewrites = new Map(skills.map(({ path, best }) => [path, best.description]));
  const f1With = async (descriptions) => {
    const described = (skill) => ({
      ...skill,
      description: descriptions.get(skill.path) ?? skill.description,
    });
    const tested = parts.map(({ subject: { skill, siblings }, away }) => ({
      skill: described(skill),
      siblings: siblings.map(described),
      cases: away,
    }));
    return (await prepareEval(newRun(model, seed), tested).perform()).overall.f1;
  };
  return {
    shortened: skills.filter(({ verdict }) => verdict === "shortened").length,
    saved: characters.saved,
    share: characters.saved / characters.before,
    shareOfAll: characters.saved / allCharacters,
    before: await f1With(new Map()),
    after: await f1With(rewrites),
  };
}

const runs = [];
for (const seed of SEEDS) {
  console.error(`Shortening ${subjects.length} skills, seed ${seed}...`);
  runs.push(await measure(seed));
}
const means = Object.fromEntries(Object.keys(runs[0]).map((key) => [key, mean(runs.map((run) => run[key]))]));
printTable(
  [
    "Seed",
    "Shortened",
    "Characters saved",
    `Of ${subjects.length} with cases`,
    `Of all ${everySkill.size}`,
    "F1 held away",
    "After",
  ],
  [...runs.map((run, index) => [SEEDS[index], ...Object.values(run)]), ["mean", ...Object.values(means)]],
);
check("the collection's descriptions are 25% shorter", percent(means.shareOfAll), means.shareOfAll >= 0.25);
check(
  "F1 on the held-away cases falls by at most 0.02",
  (means.before - means.after).toFixed(3),
  means.before - means.after <= 0.02,
);
