// Validates what `--json` prints against the published schema, found as a user's program finds it.
import { createRequire } from "node:module";
import { Ajv2020 } from "ajv/dist/2020.js";

export const SCHEMA = createRequire(import.meta.url)("triggerfit/output.schema.json");

/**
 * Gives a function that lists a document's problems: against one definition, or else the whole schema.
 * `change` may alter the schema of each object first.
 */
export function validator(change = (part) => part) {
  const schema = JSON.parse(JSON.stringify(SCHEMA), (_, part) =>
    part?.type === "object" ? change(part) : part,
  );
  const ajv = new Ajv2020({ strict: true, allowUnionTypes: true, inlineRefs: false }).addSchema(
    schema,
    "output",
  );
  return (document, definition) =>
    ajv.validate(definition ? `output#/$defs/${definition}` : "output", document)
      ? []
      : ajv.errors.map(
          ({ instancePath, message, params }) => `${instancePath} ${message} ${JSON.stringify(params)}`,
        );
}

/** It also refuses a field that the schema does not name, so that none is printed without being published. */
export const exactProblems = validator((part) => ({ ...part, additionalProperties: false }));
