import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { createProgram } from "../../dist/cli/program/program.js";
import { described, pantry, skillPath } from "../support/pantry.js";
import { project, ROOT, repository } from "../support/project.js";
import { required } from "../support/tools.js";

const source = readFileSync(join(ROOT, "action.yml"), "utf8");
const action = parse(source);

/** Runs the steps as a runner would, on a shallow clone of a branch with these edits. */
async function pullRequest(edits, given = {}) {
  const origin = await repository(project(pantry));
  const base = (await origin.git("rev-parse", "HEAD")).stdout;
  await origin.git("switch", "-c", "edit");
  origin.write("notes.txt", "Any change.");
  for (const [name, text] of Object.entries(edits)) origin.write(skillPath(name), described(name, text));
  await repository(origin);
  const runner = project({ summary: "" });
  await runner.git("clone", "--depth=1", pathToFileURL(origin.dir).href, "work space");

  const values = new Map([["github.event.pull_request.base.sha", base]]);
  const filled = (text) => text.replace(/\$\{\{ (.+?) \}\}/g, (_, name) => values.get(name) ?? "");
  for (const [name, input] of Object.entries(action.inputs))
    values.set(`inputs.${name}`, { model: "keywords", ...given }[name] ?? filled(input.default));
  let ended;
  for (const { id, run, env = {} } of action.runs.steps) {
    runner.write("output", "");
    ended = await execa("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", run], {
      cwd: runner.path("work space"),
      env: {
        PATH: process.env.PATH,
        HOME: runner.path("home"),
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_OUTPUT: runner.path("output"),
        GITHUB_STEP_SUMMARY: runner.path("summary"),
        RUNNER_TEMP: runner.dir,
        ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, filled(value)])),
      },
      extendEnv: false,
      reject: false,
      all: true,
    });
    for (const [, name, value] of runner.read("output").matchAll(/^(\w+)=(.*)$/gm))
      values.set(`steps.${id}.outputs.${name}`, value);
    if (ended.exitCode !== 0) break;
  }
  return {
    exitCode: ended.exitCode,
    log: ended.all,
    summary: runner.read("summary"),
    output: (name) => readFileSync(filled(action.outputs[name].value), "utf8"),
    changes: (await runner.git("-C", "work space", "status", "--porcelain", "--ignored")).stdout,
  };
}

test("a harmful edit fails the job, and the summary says why", async () => {
  const { exitCode, summary, output, changes } = await pullRequest({
    baking: "Bakes bread and sourdough.",
    salads: "Tosses leaves.",
  });
  expect([exitCode, changes]).toEqual([1, ""]);
  expect(summary).toMatch(/Worse.*salads.*lettuce monday.*Agent: local · Model: keywords.*Better.*baking/s);
  expect(JSON.parse(output("json")).runs.map(({ skill }) => skill)).toEqual(["baking", "salads"]);
  expect([output("markdown"), output("html"), output("junit")]).toEqual([
    summary,
    expect.stringContaining("<html"),
    expect.stringContaining("<testsuites"),
  ]);
});

test("a change that edits no description passes", async () => {
  expect(await pullRequest({}, { against: "main" })).toMatchObject({
    exitCode: 0,
    summary: expect.stringContaining("Nothing to judge"),
  });
});

test("inputs are words, not shell code, and an error fails the job", async () => {
  const { exitCode, log, summary, changes } = await pullRequest({}, { args: `--skill '$(touch x) y'` });
  expect([exitCode, changes]).toEqual([2, ""]);
  expect(log).toMatch(/^::stop-commands::(\S+)$.*There is no skill \$\(touch x\) y.*^::\1::$/ms);
  expect(summary).toContain("could not judge");
});

test("actionlint passes the Action, its steps, and the workflows in the docs", async ({ skip }) => {
  const actionlint = required(skip, "actionlint");
  const examples = ["ci", "contracts", "behavior", "calls"].flatMap((page) => {
    const workflows = [
      ...readFileSync(join(ROOT, `docs/${page}.md`), "utf8").matchAll(/```yaml\n(name: .*?)```/gs),
    ];
    expect(workflows.length).toBeGreaterThan(0);
    return workflows.map(([, text], index) => [
      `.github/workflows/${page}-${index}.yml`,
      text.replace(/OWNER\/triggerfit@\S+/, "./"),
    ]);
  });
  // It reads a composite action's metadata but not its steps, so those go in as a workflow.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const steps = {
    on: { workflow_call: { inputs } },
    jobs: { job: { "runs-on": "ubuntu-latest", steps: action.runs.steps } },
  };
  const place = await repository(
    project({
      "action.yml": source,
      ".github/workflows/steps.yml": stringify(steps),
      ...Object.fromEntries(examples),
    }),
  );
  expect(await execa(actionlint, { cwd: place.dir, reject: false, all: true })).toMatchObject({
    all: "",
    exitCode: 0,
  });
});

test("the skill that drives triggerfit passes lint, has cases, and names only flags that exist", async () => {
  const text = readFileSync(join(ROOT, "skills/triggerfit/SKILL.md"), "utf8");
  const { json } = project();
  const scope = ["--dir", ROOT, "--skill", "triggerfit"];
  expect(await json(["lint", ...scope])).toMatchObject({ exitCode: 0, findings: [] });
  expect((await json(["cases", "list", ...scope])).skills[0].cases).toHaveLength(24);
  for (const line of text.match(/(?<=`triggerfit )[a-z][^`>]*/g)) {
    const words = line.split(" ");
    const under = ({ commands }, name) => commands.find((command) => command.name() === name);
    const outer = under(createProgram(), words[0]);
    const flags = (under(outer, words[1]) ?? outer).options.map(({ long }) => long);
    expect(flags).toEqual(expect.arrayContaining(words.filter((word) => word.startsWith("--"))));
  }
});
