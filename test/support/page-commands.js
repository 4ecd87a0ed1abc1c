// Runs the manual's shell blocks, page by page and in order, on the example suites.
import { chmodSync, cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PAGES, textOf } from "./pages.js";
import { ROOT, repository } from "./project.js";

const NOT_RUN = [
  [/^npm ci && npm test$/, "that is this suite"],
  [/^triggerfit doctor$/, "test/slow/programs runs doctor on each of the five programs"],
  [/triggerfit (init|cases review)$/, "they ask questions, which test/slow/terminal answers"],
  [/carrier\.mjs &|^CARRIER_URL=/, "test/cli/contract.test.js runs it, on a free port"],
];
const PAID = /--(agent|proposer) (claude|codex|copilot|anthropic|openai)/;
const PROGRAM = /--(agent|proposer) (claude|codex|gemini|opencode)|triggerfit behavior/;

function commandsIn(page) {
  return [...textOf(page).matchAll(/^ *```sh\n(.*?)^ *```/gms)]
    .flatMap(([, block]) => block.replace(/\\\n/g, "").split("\n"))
    .map((line) => line.replace(/ +# .*/, "").trim())
    .filter((line) => line && !NOT_RUN.some(([pattern]) => pattern.test(line)))
    .map((line) => line.replace(/^(npm ci && )?npx /, ""))
    .map((line) => (PAID.test(line) && !/doctor|--dry-run/.test(line) ? `${line} --dry-run` : line));
}

const needsProgram = (page) => commandsIn(page).some((line) => PROGRAM.test(line));

export const PAGES_WITH_PROGRAMS = PAGES.filter(needsProgram);
export const PAGES_WITHOUT_PROGRAMS = PAGES.filter(
  (page) => commandsIn(page).length > 0 && !needsProgram(page),
);

/** The suites, with the files that the pages name. For speed, local goes by keywords. */
async function readersProject(place) {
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

/** `createProject` gives a project with a scripted model, which no command may call. */
export function testPageCommands(pages, createProject) {
  test.each(pages)("the commands of %s run", async (page) => {
    const { shell, turns } = await readersProject(await createProject());
    const lines = commandsIn(page);
    // These two need a run, which their pages take for granted.
    if (/(cost-and-faults|reports)\.md/.test(page)) lines.unshift("triggerfit eval --skill pdf-pages");
    for (const line of lines) {
      const { exitCode, stderr, stdout } = await shell(line);
      expect(exitCode, `${line}\n${stdout.slice(-500)}\n${stderr}`).toBe(0);
    }
    expect(turns).toEqual([]);
  });
}
