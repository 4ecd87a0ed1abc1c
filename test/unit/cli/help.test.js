import { readFileSync } from "node:fs";
import { join } from "node:path";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { createProgram } from "#src/cli/program/program.js";
import { VERSION } from "#src/core/version.js";
import { splitCommand } from "#src/io/process/split-command.js";
import { ROOT } from "../../support/project.js";

const tooWide = (text) => text.split(/\r?\n/).filter((line) => stringWidth(line) > 80);
const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];

test("the version is the package's", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version);
});

test("every help fits 80 columns, and has examples that parse", () => {
  for (const command of withSubcommands(createProgram())) {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 80 }).outputHelp();
    const examples = help.split("\nExample:\n")[1]?.trim().split("\n") ?? [];
    expect([command.name(), examples.length > 0, tooWide(help)]).toEqual([command.name(), true, []]);
    for (const example of examples) {
      const program = createProgram();
      for (const leaf of withSubcommands(program)) if (leaf.commands.length === 0) leaf.action(() => {});
      program.parse(splitCommand(example.replace(/ > .*/, "")).slice(1), { from: "user" });
    }
  }
});
