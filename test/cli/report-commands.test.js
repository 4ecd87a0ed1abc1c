// The page and the Markdown offer `apply` exactly where it works.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { expect, test } from "vitest";
import { optimize, renderReport } from "#src/index.js";
import { project, ROOT, repository } from "../support/project.js";
import {
  CASES,
  cases,
  GOOD,
  SKILL,
  siblings,
  skill,
  skillText,
  twoSkills,
  VAGUE,
  WORD_AGENT,
  wordAgent,
} from "../support/two-skills.js";

const ON_BAKING = ["--skill", "baking", "--candidates", "good.json", ...WORD_AGENT];
/** On these held-out cases the rewrite does worse, so it is unproven. */
const CONTRADICTING = [
  { query: "bread rolls", should_trigger: true, split: "test" },
  { query: "bread buns", should_trigger: true, split: "test" },
  { query: "sourdough poems", should_trigger: false, split: "test" },
];

/** The commands of a result, which are the same in both formats. */
function commandsOf(result) {
  const inMarkdown = marked
    .lexer(renderReport(result, "markdown"))
    .flatMap(({ type, text }) => (type === "code" ? text : []));
  const onPage = [...renderReport(result, "html").matchAll(/class="text command">(.*?)</g)].map(([, text]) =>
    text.replaceAll("&#39;", "'"),
  );
  expect(onPage).toEqual(inMarkdown);
  return inMarkdown.map((command) => command.replace(/^npx /, ""));
}

function savedOptimizeAll() {
  const place = project();
  cpSync(join(ROOT, "test/formats/v1/runs/optimize-all"), place.path("saved"), { recursive: true });
  return place.json(["report", "saved"]);
}

test.each([
  ["a kept rewrite", "optimize", {}, "New", ""],
  [
    "an unproven rewrite",
    "optimize",
    { [CASES]: [...twoSkills[CASES], ...CONTRADICTING] },
    "Unproven",
    " --unproven",
  ],
  ["the best of a comparison", "compare", {}, "\\#&#8288;2", ""],
])("%s is shown whole, and its command writes it", async (_, command, files, label, flags) => {
  const { json, shell, read } = project({ ...twoSkills, ...files });
  const result = await json([command, ...ON_BAKING]);
  expect(renderReport(result, "markdown")).toContain(`> \`${VAGUE}\`\n\n**${label}**\n\n> \`${GOOD}\``);
  const commands = commandsOf(result);
  expect(commands).toEqual([`triggerfit apply ${result.id}${flags}`]);
  expect((await shell(commands[0])).exitCode).toBe(0);
  expect(read(SKILL)).toContain(GOOD);
});

test("there is no command where apply refuses", async () => {
  const place = project({ ...twoSkills, "good.json": ["Helps with bread, mostly."] });
  await repository(place);
  const results = [await place.json(["optimize", ...ON_BAKING]), await place.json(["compare", ...ON_BAKING])];
  place.write("good.json", [`${GOOD} <b>`]);
  results.push(await place.json(["compare", ...ON_BAKING]));
  expect(results[2].winner).toBe(1);
  place.write(SKILL, skillText({ ...skill, description: GOOD }));
  results.push(await place.json(["compare", "--skill", "baking", "--against", "main", ...WORD_AGENT]));
  for (const result of results) {
    expect(commandsOf(result)).toEqual([]);
    const { exitCode, stderr } = await place.run(["apply", result.id]);
    expect(exitCode, stderr).toBe(2);
  }
});

test("a rewrite of a skill that has no file gets no command", async () => {
  const result = await optimize({ skill, siblings, cases, candidates: [GOOD], agent: wordAgent });
  expect([result.verdict, commandsOf(result)]).toEqual(["improved", []]);
});

test("a collection has one command for its kept rewrites, and none if they do harm", async () => {
  const result = await savedOptimizeAll();
  const apply = `triggerfit apply ${result.id}`;
  expect(commandsOf(result)).toEqual([apply]);

  const kept = result.skills.find(({ verdict }) => verdict === "improved");
  const unproven = { description: GOOD, diff: "", reason: "r", searched: [] };
  const other = { ...kept, skill: "other", verdict: "inconclusive", evidence: null, unproven };
  expect(commandsOf({ ...result, skills: [kept, other] })).toEqual([apply, `${apply} --unproven`]);

  const harm = { gate: "regression", skill: "baking", status: "failed", detail: "d", cases: [] };
  expect(commandsOf({ ...result, gates: [harm] })).toEqual([]);
  expect(commandsOf({ ...result, check: null })).toEqual([]);
});

test("an id from an edited file stays one argument, and never becomes a flag", async () => {
  expect(commandsOf({ ...(await savedOptimizeAll()), id: "--force; echo\n```" })).toEqual([
    "triggerfit apply './--force; echo ```'",
  ]);
});
