// Runs the manual's shell blocks, page by page and in order, on the example suites.
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { withProgram } from "../support/programs.js";
import { ROOT, repository } from "../support/project.js";

const PAGES = [
  "README.md",
  "suites/README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");

const NOT_RUN = [
  [/^npm ci && npm test$/, "that is this suite"],
  [/^(python|llama-|npm run bench:model)/, "it needs a language model"],
  [/^triggerfit doctor$/, "programs/ runs doctor on each of the four programs"],
  [/carrier\.mjs &|^CARRIER_URL=/, "layers/contract.test.js runs it, on a free port"],
];
const PAID = /--(agent|proposer) (claude|codex|anthropic|openai)/;

function commandsIn(page) {
  return [...textOf(page).matchAll(/^ *```sh\n(.*?)^ *```/gms)]
    .flatMap(([, block]) => block.replace(/\\\n/g, "").split("\n"))
    .map((line) => line.replace(/ +# .*/, "").trim())
    .filter((line) => line && !NOT_RUN.some(([pattern]) => pattern.test(line)))
    .map((line) => line.replace(/^(npm ci && )?npx /, ""))
    .map((line) => (PAID.test(line) && !/doctor|--dry-run/.test(line) ? `${line} --dry-run` : line));
}

/** The suites, with the files that the pages name. For speed, local goes by keywords. */
async function readersProject() {
  const place = await withProgram(["claude", "codex"], () => ({ status: 500 }));
  for (const name of ["skills", "evals", "good.json"]) rmSync(place.path(name), { recursive: true });
  cpSync(join(ROOT, "suites/documents"), place.dir, { recursive: true });
  cpSync(join(ROOT, "suites/parcels"), place.path("suites/parcels"), { recursive: true });
  const casesOf = (name) => JSON.parse(place.read(`evals/skills/${name}/triggers.json`));
  const trials = readdirSync(place.path("skills"))
    .flatMap(casesOf)
    .map(({ query }) => ({ query, loaded: [] }));
  place.write("trials.jsonl", trials.map((trial) => JSON.stringify(trial)).join("\n"));
  place.write("eval_set.json", casesOf("pdf-forms"));
  place.write("samples/office/notes.txt", "Notes.");
  place.write("triggerfit.config.json", { model: "keywords", runs: 1, rounds: 2 });
  place.write(".gitignore", "/triggerfit-example/\n/suites/\n");
  place.write("../bin/my-agent", `#!/bin/sh\necho '{"loaded": []}'\n`);
  chmodSync(place.path("../bin/my-agent"), 0o755);
  await repository(place);
  const env = { ...place.env, OPENAI_BASE_URL: place.url, PATH: `${place.path("../bin")}:${place.env.PATH}` };
  return { ...place, shell: (line) => place.shell(line, { env }) };
}

test.each(PAGES.filter((page) => commandsIn(page).length > 0))("the commands of %s run", async (page) => {
  const { shell, turns } = await readersProject();
  const lines = commandsIn(page);
  // These two need a run, which their pages take for granted.
  if (/(cost-and-faults|reports)\.md/.test(page)) lines.unshift("triggerfit eval --skill pdf-pages");
  for (const line of lines) {
    const { exitCode, stderr, stdout } = await shell(line);
    expect(exitCode, `${line}\n${stdout.slice(-500)}\n${stderr}`).toBe(0);
  }
  expect(turns).toEqual([]);
});

test("every link leads to a file, and to a heading of it", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      if (!existsSync(join(ROOT, target))) return `${page}: ${link}`;
      const anchors =
        anchor && [...textOf(target).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slug(heading));
      return anchors && !anchors.includes(anchor) ? `${page}: ${link}` : [];
    }),
  );
  expect(broken).toEqual([]);
});
