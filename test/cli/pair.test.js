import { expect, test } from "vitest";
import {
  call,
  isProposal,
  isTrial,
  promptOf,
  proposal,
  reply,
  say,
  scriptedProject,
} from "../support/anthropic.js";
import { confusedPair, NEW, OLD, pairAgent } from "../support/confused-pair.js";
import { project, repository } from "../support/project.js";
import { KEYWORDS, skillText } from "../support/two-skills.js";

const BOTH = ["--skill", "invoices", "--skill", "expenses"];
const ON_MODEL = ["--agent", "anthropic", "-k", "1"];

function script(body) {
  if (!isTrial(body)) {
    const name = isProposal(body) && /"name": "(\w+)"/.exec(promptOf(body))[1];
    return reply(body, [say(name ? proposal(NEW[name]) : "OK")]);
  }
  const skills = [...body.system.at(-1).text.matchAll(/^- (.+?): (.*)$/gm)].map(([, name, description]) => ({
    name,
    description,
  }));
  const query = promptOf(body);
  const [name] =
    body.messages.length > 1
      ? []
      : (/^Use the (\w+) skill/.exec(query)?.slice(1) ?? pairAgent({ query, skills }));
  return reply(body, [name ? call("Skill", { skill: name }) : say("Done.")]);
}

const onModel = () => scriptedProject(script, confusedPair);

test("a pair that neither rewrite separates alone is separated by both, as eval suggests", async () => {
  const place = await onModel();
  const { run, json, read, requests } = place;
  const before = await run(["eval", ...ON_MODEL]);
  expect(before.stdout.replace(/\s*\\?\n\s*/g, " ")).toMatch(
    /separate expenses and invoices: triggerfit optimize --skill skills\/\w+ --skill skills\/\w+ --agent anthropic --dry-run$/,
  );
  for (const name of Object.keys(OLD))
    expect(
      await json(["optimize", "--skill", name, ...ON_MODEL, "--no-draft", "--rounds", "1"]),
    ).toMatchObject({
      verdict: "unchanged",
      rounds: [{ candidates: [{ description: NEW[name], reason: expect.stringContaining("fixed 0 of") }] }],
    });

  requests.length = 0;
  const { stdout, exitCode } = await run(["optimize", ...BOTH, ...ON_MODEL, "--no-draft"]);
  expect(exitCode).toBe(0);
  const text = stdout.replace(/\s+/g, " ");
  expect(text).toContain(
    "Verdict: improved. Judged on invoices and expenses together, the new wording is likely",
  );
  expect(text).toMatch(
    /invoices, New 1\.00.* expenses, New 1\.00.* took from the other: [1-9]\d* before, and 0 after/,
  );
  expect(stdout.split("\n").length).toBeLessThanOrEqual(50);
  expect(JSON.stringify(requests)).toContain("neighbours_being_rewritten_too");

  for (const format of ["html", "markdown"]) {
    const report = (await run(["report", "--format", format])).stdout;
    // Both skills' scores stand with the verdict, before the command that applies the rewrites.
    const [top] = report.split(format === "html" ? "</header>" : "triggerfit apply");
    for (const words of ["invoices and expenses", "invoices. ", "expenses. ", "0 after"])
      expect(top).toContain(words);
    expect(report.split("0 after")).toHaveLength(2);
  }
  expect((await run(["report", "--verbose"])).stdout).toContain(
    `    invoices: ${NEW.invoices}\n    expenses: ${NEW.expenses}\n`,
  );

  await repository(place);
  expect((await run(["apply"])).stdout).toMatch(/triggerfit compare --against HEAD$/);
  for (const [name, description] of Object.entries(NEW))
    expect(read(`skills/${name}/SKILL.md`)).toContain(description);
  const after = await json(["eval", ...ON_MODEL]);
  expect([after.overall.f1, after.takings]).toEqual([1, []]);
});

test("neither file is written if one of them has been edited since the run", async () => {
  const { json, read, write } = await onModel();
  write("both.json", NEW);
  expect(
    await json(["optimize", ...BOTH, ...ON_MODEL, "--no-draft", "--candidates", "both.json"]),
  ).toMatchObject({ verdict: "improved" });
  write("skills/expenses/SKILL.md", skillText({ name: "expenses", description: "Edited." }));
  expect((await json(["apply"])).exitCode).toBe(2);
  expect(read("skills/invoices/SKILL.md")).toContain(OLD.invoices);
});

test.each([
  [["--candidates", "list.json"], 'Write the file as {"invoices": ["..."], "expenses": ["..."]}'],
  [["--candidates", "typo.json"], '"invoice", which --skill does not name. Did you mean'],
  [["--cases", "list.json"], "--cases needs a single --skill"],
  [["--exclude", "expenses"], "both named by --skill and excluded"],
  [["--skill", "a", "--skill", "b", "--skill", "c"], "At most 4 skills"],
  [["--skill", "a"], "a has too few cases"],
])("a pair with %j is refused", async (flags, message) => {
  const others = [..."abc"].map((name) => [
    `skills/${name}/SKILL.md`,
    skillText({ name, description: "Other." }),
  ]);
  const files = {
    ...confusedPair,
    ...Object.fromEntries(others),
    "list.json": ["Text."],
    "typo.json": { invoice: ["Text."] },
  };
  expect(await project(files).json(["optimize", ...BOTH, ...KEYWORDS, ...flags])).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining(message),
  });
});

test("a skill that is named twice is one skill, and --shorten takes several in turn", async () => {
  const { json } = project(confusedPair);
  expect(
    await json(["optimize", "--skill", "invoices", "--skill", "skills/invoices", ...KEYWORDS]),
  ).toMatchObject({ all: false, skill: "invoices" });
  const shortened = await json(["optimize", ...BOTH, "--shorten", ...KEYWORDS]);
  expect([shortened.all, shortened.skills.length, shortened.together]).toEqual([true, 2, undefined]);
});
