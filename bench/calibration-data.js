// The data that the local agent's settings are chosen on. None of it is in a reported figure.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse as parseCsv } from "csv-parse/sync";
import seedrandom from "seedrandom";
import { globSync } from "tinyglobby";
import { parse as parseYaml } from "yaml";
import { keywordsOf } from "../dist/util/bm25.js";
import { jaccard } from "../dist/util/text.js";

const read = (...path) => readFileSync(join(...path), "utf8");
const labelled = (queries, shouldTrigger) => queries.map((query) => ({ query, shouldTrigger }));

export const readJsonLines = (...path) =>
  read(...path)
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));

/** Each suite is `{name, skills: [{name, description, body, cases}]}`. */
export function calibrationSuites(corpus) {
  return [
    researcher(corpus),
    azure(corpus),
    nvidia(corpus),
    ...metaTool(corpus),
    ...["documents", "databases"].map(example),
  ];
}

function skillsUnder(root, casesOf) {
  return globSync("*/SKILL.md", { cwd: root })
    .sort()
    .map((file) => {
      const [, head, body] = /^---\r?\n(.*?)\n---(.*)$/s.exec(read(root, file));
      const folder = file.split("/")[0];
      const description = parseYaml(head).description.replace(/\s+/g, " ").trim();
      return { name: folder, description, body, cases: casesOf(folder) };
    });
}

function researcher(corpus) {
  const root = join(corpus, "suites/sokolmarek--researcher");
  const pool = parseYaml(read(root, "evals/triggers.yaml")).skills;
  const skills = skillsUnder(join(root, "skills"), (name) => {
    const { positive, negative } = pool.find((entry) => entry.name === name);
    return [
      ...labelled(positive, true),
      ...labelled(
        negative.map((row) => row.prompt),
        false,
      ),
    ];
  });
  return { name: "researcher", skills };
}

function azure(corpus) {
  const root = join(corpus, "suites/Azure--azure-sdk-tools/.github/skills");
  const skills = skillsUnder(root, (name) =>
    globSync("evals/trigger.eval.yaml", { cwd: join(root, name) })
      .flatMap((file) => parseYaml(read(root, name, file)).stimuli)
      .map(({ prompt, graders }) => ({
        query: prompt,
        shouldTrigger: graders.some((grader) => grader.config?.required?.includes(name)),
      })),
  );
  return { name: "azure-sdk-tools", skills };
}

function nvidia(corpus) {
  const root = join(corpus, "suites/NVIDIA--skills/skills");
  const skills = skillsUnder(root, (name) => {
    const file = JSON.parse(read(root, name, "evals/evals.json"));
    return (file.evals ?? file).map((row) => ({
      query: row.question ?? row.prompt,
      shouldTrigger: row.should_trigger ?? row.expected_skill === name,
    }));
  });
  return { name: "NVIDIA", skills };
}

/** The example suites, for their near misses. A skill that is vague on purpose is offered but not scored. */
function example(name) {
  const root = fileURLToPath(new URL(`../suites/${name}`, import.meta.url));
  const skills = skillsUnder(join(root, "skills"), (skill) =>
    ["pdf-forms", "schema-migrations"].includes(skill)
      ? []
      : JSON.parse(read(root, "evals/skills", skill, "triggers.json")).map((row) => ({
          query: row.query,
          shouldTrigger: row.should_trigger,
        })),
  );
  return { name, skills };
}

/** MetaTool has no negatives, so a tool gets queries of the tools most like it: six offered, two not. */
function metaTool(corpus) {
  const root = join(corpus, "large/HowieHwong--MetaTool/dataset");
  const descriptions = JSON.parse(read(root, "plugin_des.json"));
  const rows = parseCsv(read(root, "data/all_clean_data.csv"), { columns: true });
  const random = seedrandom("calibration");
  const sample = (items, count) =>
    items
      .map((item) => [random(), item])
      .sort(([a], [b]) => a - b)
      .slice(0, count)
      .map(([, item]) => item);
  const tools = Object.entries(descriptions).map(([name, description]) => {
    const queries = sample(
      rows.filter((row) => row.Tool === name),
      30,
    ).map((row) => row.Query);
    return { name, description, queries, stems: new Set(keywordsOf(queries.join(" ")).counts.keys()) };
  });
  const nearest = (tool, among, count) =>
    among
      .filter((other) => other !== tool)
      .sort((a, b) => jaccard(tool.stems, b.stems) - jaccard(tool.stems, a.stems))
      .slice(0, count);

  const [centre] = sample(tools, 1);
  return [[centre, ...nearest(centre, tools, 9)], sample(tools, 60)].map((offered) => {
    const absent = tools.filter((tool) => !offered.includes(tool));
    const skills = offered.map((tool) => {
      const rivals = [...nearest(tool, offered, 3), ...nearest(tool, absent, 1)];
      const nearMisses = rivals.flatMap(({ queries }) => sample(queries, 2));
      return { ...tool, cases: [...labelled(sample(tool.queries, 8), true), ...labelled(nearMisses, false)] };
    });
    return { name: `MetaTool, ${offered.length} tools`, skills };
  });
}
