// Makes the published JSON Schema from the zod schemas.
import { z } from "zod";
import { output } from "#src/core/schema/output.js";

export const SCHEMA_FILE = new URL("../schema/output.schema.json", import.meta.url);

function override({ jsonSchema: part }) {
  // A record with fixed keys is published as the object that it is.
  if (part.propertyNames?.enum) {
    part.properties = Object.fromEntries(
      part.propertyNames.enum.map((key) => [key, part.additionalProperties]),
    );
    delete part.propertyNames;
  }
  // Later releases may add fields.
  if (!part.propertyNames) delete part.additionalProperties;
  // These say how we read a document, and nothing about what is printed.
  delete part.default;
  delete part.readOnly;
  if (part.minimum === Number.MIN_SAFE_INTEGER) delete part.minimum;
  if (part.maximum === Number.MAX_SAFE_INTEGER) delete part.maximum;
}

export function jsonSchema() {
  const { $schema, ...rest } = z.toJSONSchema(output, { override });
  return {
    $schema,
    title: "What triggerfit prints with --json",
    description: "Later releases may add fields and values, and remove none. Paths are relative to --dir.",
    ...rest,
  };
}
