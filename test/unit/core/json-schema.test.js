import { expect, test } from "vitest";
import { createProgram } from "#src/cli/program/program.js";
import { jsonSchema } from "../../../scripts/json-schema.js";
import { SCHEMA } from "../../support/output-schema.js";

test("the published schema is up to date", () => {
  expect(SCHEMA, 'Run "npm run schema".').toEqual(jsonSchema());
});

test("every command has a document in it", () => {
  const namesUnder = ({ commands }) =>
    commands.flatMap((command) =>
      command.commands.length > 0
        ? namesUnder(command).map((name) => `${command.name()} ${name}`)
        : command.name(),
    );
  const kinds = Object.values(SCHEMA.$defs).flatMap(
    ({ properties }) => properties?.kind?.const ?? properties?.kind?.enum ?? [],
  );
  // It prints the document of the run that it goes on with.
  expect(new Set([...kinds, "resume"])).toEqual(new Set(namesUnder(createProgram())));
});
