import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";

/** What is wrong with a value, or null. */
export type Validator = (value: unknown) => string | null;

/** With `strict`, an unknown keyword throws: a misspelt one would hold for every answer. */
export function validatorOf(schema: Record<string, unknown>, strict: boolean): Validator {
  const { $schema: draft, ...rest } = schema;
  const ajv = new (/draft-0\d/.test(String(draft)) ? Ajv : Ajv2020)({
    strict: false,
    strictSchema: strict,
    logger: false,
  });
  formats.default(ajv);
  const validate = ajv.compile(rest);
  return (value) => {
    const [error] = validate(value) ? [] : (validate.errors ?? []);
    if (!error) return null;
    const extra = error.params.additionalProperty ? ` (${error.params.additionalProperty})` : "";
    return `${error.instancePath} ${error.message}${extra}`.trim();
  };
}
