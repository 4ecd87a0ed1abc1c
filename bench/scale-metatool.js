// MetaTool as a collection of skills: a tool is a skill, and its queries are its positive cases.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import seedrandom from "seedrandom";
import { temporaryFolder } from "./shared.js";

/** A temporary folder with every tool, and a seeded `share` of the queries. */
export function metaToolFolder(corpus, share) {
  const read = (name) => readFileSync(join(corpus, "large/HowieHwong--MetaTool/dataset", name), "utf8");
  const rows = parseCsv(read("data/all_clean_data.csv"), { columns: true });
  const random = seedrandom("scale");
  const sample = rows
    .map((row) => ({ ...row, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, Math.round(rows.length * share));

  const folder = temporaryFolder();
  const write = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  };
  for (const [tool, description] of Object.entries(JSON.parse(read("plugin_des.json")))) {
    const name = skillName(tool);
    write(
      `skills/${name}/SKILL.md`,
      `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n`,
    );
    const cases = sample
      .filter((row) => row.Tool === tool)
      .map((row) => ({ query: row.Query, should_trigger: true }));
    if (cases.length > 0) write(`evals/skills/${name}/triggers.json`, JSON.stringify(cases));
  }
  return folder;
}

function skillName(tool) {
  return tool
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    .join("-");
}
