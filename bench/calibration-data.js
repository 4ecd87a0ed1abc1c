// The data that the local agent's settings are chosen on. None of it is in a reported figure.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import seedrandom from "seedrandom";
import { globSync } from "tinyglobby";
import { parse as parseYaml } from "yaml";

const read = (...path) => readFileSync(join(...path), "utf8");
const labelled = (queries, shouldTrigger) => queries.map((query) => ({ query, shouldTrigger }));

export const readJsonLines = (...path) =>
  read(...path)
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));

/** Each suite is `{name, skills: [{name, description, body, cases}]}`. */
export function calibrationSuites(corpus) {
  return [researcher(corpus), azure(corpus), nvidia(corpus), ...metaTool(corpus)];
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

/** MetaTool has no negatives, so a tool's are queries of other tools: half offered, half not. */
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
  const queries = (count, belongs) =>
    sample(
      rows.filter((row) => belongs(row.Tool)),
      count,
    ).map((row) => row.Query);
  return [10, 60].map((size) => {
    const offered = sample(Object.keys(descriptions), size);
    const skills = offered.map((name) => ({
      name,
      description: descriptions[name],
      cases: [
        ...labelled(
          queries(8, (tool) => tool === name),
          true,
        ),
        ...labelled(
          queries(4, (tool) => tool !== name && offered.includes(tool)),
          false,
        ),
        ...labelled(
          queries(4, (tool) => !offered.includes(tool)),
          false,
        ),
      ],
    }));
    return { name: `MetaTool, ${size} tools`, skills };
  });
}
