import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProgram } from "#src/cli/program/program.js";
import { project, ROOT } from "../support/project.js";

test("the skill that drives triggerfit passes lint, has cases, and names only flags that exist", async () => {
  const text = readFileSync(join(ROOT, "skills/triggerfit/SKILL.md"), "utf8");
  const { json } = project();
  const own = ["--dir", ROOT, "--skill", "triggerfit"];
  expect(await json(["lint", ...own])).toMatchObject({ exitCode: 0, findings: [] });
  expect((await json(["cases", "list", ...own])).skills[0].cases).toHaveLength(24);
  for (const line of text.match(/(?<=`triggerfit )[a-z][^`>]*/g)) {
    const words = line.split(" ");
    const under = ({ commands }, name) => commands.find((command) => command.name() === name);
    const outer = under(createProgram(), words[0]);
    const flags = (under(outer, words[1]) ?? outer).options.map(({ long }) => long);
    expect(flags).toEqual(expect.arrayContaining(words.filter((word) => word.startsWith("--"))));
  }
});
