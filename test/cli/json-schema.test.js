// Holds the published schema, and the examples in docs/json.md, to what the executable prints.
import { chmodSync, cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EVAL, failure, model, promptOf, proposal, reply, say, scripted } from "../support/anthropic.js";
import { exactProblems, SCHEMA, validator } from "../support/output-schema.js";
import { textOf } from "../support/pages.js";
import { project, ROOT, repository } from "../support/project.js";
import { scriptedDrafter } from "../support/scripted-drafter.js";
import { writeTranscript } from "../support/transcript-rows.js";
import { GOOD, KEYWORDS, WORD_AGENT } from "../support/two-skills.js";

const V1 = join(ROOT, "test/formats/v1");
const SAVED = readdirSync(join(V1, "runs")).filter((name) => !/^(\.cache|shard)/.test(name));
const BAKING = ["--skill", "baking"];
const ANTHROPIC = ["--agent", "anthropic"];
const TWO_MODELS = ["--model", "claude-sonnet-5-6", "--model", "claude-haiku-4-5"];
const GENERATE = ["cases", "generate", ...BAKING, "--proposer", "anthropic", "--count", "2"];
const AGAINST = ["compare", "--against", "HEAD", ...WORD_AGENT];

/** A name, the definition that the output must fit, and the command. They run in this order, in one project. */
const COMMANDS = [
  ["eval", "eval", [...EVAL, "--min-f1", "0.9"]],
  ["eval on local", "eval", ["eval", ...KEYWORDS]],
  ["a baseline", "eval", ["eval", ...WORD_AGENT, "--baseline", "eval"]],
  ["a shard", "eval", ["eval", ...WORD_AGENT, "--shard", "1/2"]],
  ["a failed run", "eval", [...EVAL, "--model", "refused"]],
  ["several agents", "severalRuns", [...EVAL, ...TWO_MODELS]],
  ["compare", "compare", ["compare", ...BAKING, "--description", GOOD, ...WORD_AGENT]],
  ["nothing changed", "severalRuns", AGAINST],
  ["a dry run of nothing", "severalDryRuns", [...AGAINST, "--dry-run"]],
  ["a dry run", "dryRun", ["optimize", ...BAKING, ...ANTHROPIC, "--max-cost-usd", "50", "--dry-run"]],
  ["several dry runs", "severalDryRuns", [...EVAL, ...TWO_MODELS, "--dry-run"]],
  ["a dry run of calls", "dryRun", ["calls", ...ANTHROPIC, "--dry-run"]],
  ["optimize --all", "optimizeAll", ["optimize", "--all", ...ANTHROPIC, "--no-draft"]],
  ["a pair", "optimizeAll", ["optimize", ...BAKING, "--skill", "soups", ...ANTHROPIC]],
  ["optimize", "optimize", ["optimize", ...BAKING, ...ANTHROPIC]],
  [
    "--shorten",
    "optimize",
    ["optimize", ...BAKING, ...WORD_AGENT, "--shorten", "--candidates", "short.json"],
  ],
  ["a stopped run", "eval", ["eval", ...WORD_AGENT, "--no-cache", "--max-trials", "3"]],
  ["resume", "eval", ["resume", "--max-trials", "100"]],
  ["route", "route", ["route", "bread", ...ANTHROPIC]],
  ["route on local", "route", ["route", "bread", ...KEYWORDS]],
  ["route on several agents", "severalRoutes", ["route", "bread", ...ANTHROPIC, ...TWO_MODELS]],
  ["a dry run of route", "dryRun", ["route", "bread", ...ANTHROPIC, "--dry-run"]],
  ["contract", "contract", ["contract"]],
  ["recorded calls", "calls", ["calls", "--recorded", "calls.jsonl"]],
  ["calls", "calls", ["calls", ...ANTHROPIC, "-k", "1"]],
  // A new run needs Claude Code. test/slow/programs/behavior.test.js validates one.
  ["behavior", "behavior", ["report", "behavior"]],
  ["report", "severalRuns", ["report", ...SAVED]],
  ["merged shards", "eval", ["report", "shard-1", "shard-2"]],
  ["apply", "apply", ["apply", "optimize"]],
  ["apply of several", "applyAll", ["apply", "optimize-all"]],
  ["compare --against", "compare", [...AGAINST, ...BAKING]],
  ["a whole change", "severalRuns", AGAINST],
  ["an eval that has moved", "eval", EVAL],
  ["lint", "lint", ["lint"]],
  ["doctor", "doctor", ["doctor", ...ANTHROPIC]],
  ["cases list", "casesList", ["cases", "list"]],
  ["cases export", "casesExport", ["cases", "export", ...BAKING, "--to", "../exported.json"]],
  ["a dry run of cases generate", "casesGenerateDryRun", [...GENERATE, "--dry-run"]],
  ["cases generate", "casesGenerate", GENERATE],
  ["a dry run for every skill", "casesGenerateAllDryRun", ["cases", "generate", "--all", "--dry-run"]],
  ["cases generate --all", "casesGenerateAll", ["cases", "generate", "--all", "--proposer", "anthropic"]],
  ["cases import", "casesImport", ["cases", "import"]],
  ["cases review", "casesReview", ["cases", "review", "--list"]],
  ["cases add", "casesAdd", ["cases", "add"]],
  ["cases add --request", "casesAddRequest", ["cases", "add", ...BAKING, "--request", "A rye loaf"]],
  ["an export to no file", "casesExport", ["cases", "export", ...BAKING]],
  ["example", "example", ["example"]],
  ["runs", "runs", ["runs"]],
  ["runs --clear", "runs", ["runs", "--clear", "--dry-run"]],
  ["init", "init", ["init", ...ANTHROPIC, "--max-cost-usd", "5"]],
  ["an error", "error", ["eval", "--skill", "no-such-skill"]],
  ["an unknown command", "error", ["no-such-command"]],
];

const drafting = model((body) => scriptedDrafter(promptOf(body)) ?? proposal(GOOD));

function script(body) {
  if (body.model === "refused") return failure(404, "No such model.");
  return body.tools?.some(({ name }) => name === "bake") ? reply(body, [say("No.")]) : drafting(body);
}

/** The project that the first release ran on, which has files for every command, with that release's runs. */
async function released() {
  const files = JSON.parse(readFileSync(join(V1, "project.json.txt"), "utf8"));
  const place = await scripted(script, { ...files, "short.json": ["bread"], ".gitignore": "runs\n" });
  for (const name of ["route.mjs", "evals/skills/baking/contract.sh"]) chmodSync(place.path(name), 0o755);
  cpSync(join(V1, "runs"), place.path("runs"), { recursive: true });
  writeTranscript(place, "claude", ["a tin of soup", { call: "baking", text: "a plaited loaf" }]);
  await repository(place);
  return { ...place, printed: async (args) => JSON.parse((await place.run([...args, "--json"])).stdout) };
}

async function runCommands() {
  const { printed } = await released();
  const documents = {};
  for (const [name, , args] of COMMANDS) documents[name] = await printed(args);
  return documents;
}

let ran;
const outputs = () => (ran ??= runCommands());
const problems = validator();

test("every command's output fits its definition, and has no field that the schema lacks", async () => {
  const documents = await outputs();
  for (const [name, definition] of COMMANDS) {
    const document = documents[name];
    expect
      .soft(
        [...exactProblems(document, definition), ...problems(document)],
        `${name} ${document.error ?? ""}`,
      )
      .toEqual([]);
  }
  expect(new Set(COMMANDS.map(([, definition]) => `#/$defs/${definition}`))).toEqual(
    new Set(SCHEMA.anyOf.map(({ $ref }) => $ref)),
  );
  expect(["a failed run", "a stopped run", "resume"].map((name) => documents[name].status)).toEqual([
    "failed",
    "partial",
    "complete",
  ]);
});

test("so does the report of each run that the first release saved", async () => {
  const { printed } = await released();
  for (const name of SAVED) {
    const document = await printed(["report", name]);
    expect([document.error, exactProblems(document)], name).toEqual([undefined, []]);
  }
});

test("so does a listing of cases with a broken file", async () => {
  const { printed, write } = await released();
  write("evals/skills/soups/triggers.json", "[{");
  const document = await printed(["cases", "list"]);
  expect([typeof document.error, exactProblems(document, "casesList")]).toEqual(["string", []]);
});

test("any object may gain a field", async () => {
  const withMore = (_, value) => (value?.constructor === Object ? { ...value, added: 1 } : value);
  const documents = await outputs();
  for (const [name, definition] of COMMANDS)
    expect(problems(JSON.parse(JSON.stringify(documents[name]), withMore), definition), name).toEqual([]);
});

test.each([
  ["optimize", "verdict", "better"],
  ["optimize", "best", undefined],
  ["optimize", "schemaVersion", 2],
  ["eval", "f1", "0.5"],
  ["eval", "fired", -1],
  ["eval", "kind", "lint"],
  ["several agents", "outcome", null],
  ["a dry run", "likelyTrials", undefined],
  ["apply", "written", "yes"],
  ["lint", "severity", "warning"],
  ["an error", "error", undefined],
])("the document of %s is refused if %s is %s", async (name, field, wrong) => {
  const text = JSON.stringify((await outputs())[name], (key, value) => (key === field ? wrong : value));
  expect(problems(JSON.parse(text))).not.toEqual([]);
});

const typeOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

/** The fields of an example that the real output lacks, or has with another type. */
function mismatches(shown, real, path = "") {
  if (typeOf(shown) !== typeOf(real)) return [`${path} is ${typeOf(real)}, not ${typeOf(shown)}`];
  if (Array.isArray(shown))
    return shown.flatMap((item) => {
      const tries = real.map((other) => mismatches(item, other, `${path}[]`));
      return tries.find((found) => found.length === 0) ?? tries[0] ?? `${path} is empty`;
    });
  if (typeOf(shown) !== "object") return [];
  return Object.keys(shown).flatMap((key) => mismatches(shown[key], real[key], `${path}.${key}`));
}

/** For each example on the page, in order: its heading, its definition, and the real output that it stands for. */
function examplesOf(documents) {
  const whole = (heading, name = heading) => [
    heading,
    COMMANDS.find(([one]) => one === name)[1],
    documents[name],
  ];
  const { skills, gates } = documents.eval;
  return [
    whole("Errors", "an error"),
    whole("What every run has", "eval"),
    ...["optimize", "optimize --all", "eval", "compare", "compare --against"].map((name) => whole(name)),
    whole("Several runs", "several agents"),
    whole("Dry runs", "a dry run"),
    whole("route", "route on local"),
    ...["apply", "runs", "init", "example", "lint", "doctor"].map((name) => whole(name)),
    ...["list", "import", "review", "generate", "add", "add --request", "export"].map((name) =>
      whole(`cases ${name}`),
    ),
    ...["contract", "behavior", "calls"].map((name) => whole(name)),
    ["A score", "score", skills[0].score],
    ["A scored case", "caseResult", skills[0].cases.find(({ fired }) => fired > 0)],
    ["A gate", "gate", gates[0]],
    ["A candidate", "candidate", documents.optimize.rounds[0].candidates[0]],
    ["Drafts", "draftSummary", documents.optimize.drafts],
  ];
}

test("each example in the manual shows real fields, with their real types and with values that they can have", async () => {
  const shown = textOf("docs/json.md")
    .split(/^#+ /m)
    .flatMap((section) =>
      [...section.matchAll(/^```json\n(.*?)^```/gms)].map(([, text]) => [
        section.split("\n")[0],
        JSON.parse(text),
      ]),
    );
  const examples = examplesOf(await outputs());
  expect(shown.map(([heading]) => heading)).toEqual(examples.map(([heading]) => heading));
  const trimmedProblems = validator(({ required, ...part }) => part);
  for (const [index, [heading, definition, real]] of examples.entries()) {
    const [, example] = shown[index];
    expect.soft([...mismatches(example, real), ...trimmedProblems(example, definition)], heading).toEqual([]);
  }
});

test("the manual names the definition of every document", () => {
  const names = SCHEMA.anyOf.map(({ $ref }) => $ref.split("/").at(-1));
  const [, section] = /^## The schema\n(.*?)^## /ms.exec(textOf("docs/json.md"));
  expect(names.filter((name) => !section.includes(`\`${name}\``))).toEqual([]);
});

test("the manual's program accepts a result, and refuses an error", async () => {
  const { eval: result, "an error": error } = await outputs();
  const [, program] = /^```js\n(.*?)^```/ms.exec(textOf("docs/json.md"));
  const { write, path, shell } = project({ "check.mjs": program, "node_modules/.keep": "" });
  symlinkSync(ROOT, path("node_modules/triggerfit"));
  symlinkSync(join(ROOT, "node_modules/ajv"), path("node_modules/ajv"));
  write("result.json", result);
  expect(await shell('"$NODE" check.mjs')).toMatchObject({
    exitCode: 0,
    stdout: String(result.overall.f1),
    stderr: "",
  });
  write("result.json", error);
  expect(await shell('"$NODE" check.mjs')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("required property"),
  });
});
