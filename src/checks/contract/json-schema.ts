import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";

/** Our own keyword, added beside each `items`, records the length of each list that is validated. */
const LENGTH_KEYWORD = "triggerfitWatch";
const DATA_KEYWORDS = ["const", "enum", "default", "examples"];
const CONSTRAINT_KEYWORD =
  /^(?:type|properties|required|items|prefixItems|enum|const|\$ref|(?:all|any|one)Of|not|if|pattern|format|contains|min\w+|max\w+|\w+Properties)$/;

/** `sawNoItems`: the schema has rules for the items of lists, and every such list was empty. */
type Validator = (value: unknown) => { problem: string | null; sawNoItems: boolean };

/** With `strict`, an unknown keyword throws: a misspelt one would pass every response. */
export function compileValidator(schema: Record<string, unknown>, strict: boolean): Validator {
  const { $schema: draft, ...rest } = schema;
  const ajv = new (/draft-0\d/.test(String(draft)) ? Ajv : Ajv2020)({
    strict: false,
    strictSchema: strict,
    logger: false,
  });
  const lengths = new Set<number>();
  formats.default(ajv);
  ajv.addKeyword({
    keyword: LENGTH_KEYWORD,
    type: "array",
    schema: false,
    validate: (list: unknown[]) => Boolean(lengths.add(list.length)),
  });
  const validate = ajv.compile(withLengthKeyword(rest) as object);
  if (!Object.keys(rest).some((key) => CONSTRAINT_KEYWORD.test(key)))
    throw new Error("this schema demands nothing: give it a type, properties or required");
  return (value) => {
    lengths.clear();
    const [error] = validate(value) ? [] : (validate.errors ?? []);
    const extra = error?.params.additionalProperty ? ` (${error.params.additionalProperty})` : "";
    return {
      problem: error ? `${error.instancePath} ${error.message}${extra}`.trim() : null,
      sawNoItems: lengths.size === 1 && lengths.has(0),
    };
  };
}

/** `areNames`: its keys are the names of properties or definitions, not keywords. */
function withLengthKeyword(schema: unknown, areNames = false): unknown {
  if (Array.isArray(schema)) return schema.map((item) => withLengthKeyword(item));
  if (typeof schema !== "object" || schema === null) return schema;
  const entries = Object.entries(schema).map(([key, inner]) => [
    key,
    !areNames && DATA_KEYWORDS.includes(key)
      ? inner
      : withLengthKeyword(
          inner,
          !areNames && /^(?:properties|patternProperties|\$defs|definitions)$/.test(key),
        ),
  ]);
  return {
    ...Object.fromEntries(entries),
    ...(!areNames && "items" in schema && { [LENGTH_KEYWORD]: true }),
  };
}
