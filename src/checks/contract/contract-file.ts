// The schema of a contract.yaml.
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../../core/errors.js";
import { readJsonOrYaml, validateTree } from "../../files/data/validate.js";
import { displayPath } from "../../files/fs/paths.js";
import { isInexact } from "../json-values.js";
import { oneOrMore, onlyKeys, regex, scalarText, text } from "../schema-parts.js";
import { parsePath } from "./json-path.js";
import { compileValidator } from "./json-schema.js";

const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"] as const;
const VALUE_CONDITIONS = ["exists", "equals", "one_of", "matches", "type", "schema"] as const;

const path = text.refine((given) => parsePath(given) !== null, {
  error: "expected a path, such as items[0].id",
});
const exact = z.unknown().refine((given) => !isInexact(given), {
  error: "this number is too large to be compared exactly; use matches, with no path",
});
const headers = z.record(z.string(), scalarText).default({});
const anyObject = z.record(z.string(), z.unknown(), { error: "expected a JSON Schema, or the path of one" });

/** What a request and a check can both have. */
const commonKeys = {
  name: scalarText.optional(),
  skill_says: oneOrMore(text).default([]),
  skip: text.optional(),
  expected_failure: text.optional(),
};

function contractSchema(folder: string) {
  const schema = z.unknown().transform((given, context) => {
    try {
      const file = typeof given === "string" ? resolve(folder, given) : null;
      const source = file
        ? validateTree(anyObject, readJsonOrYaml(file), displayPath(file))
        : anyObject.safeParse(given).data;
      if (!source) throw new Error("expected a JSON Schema, or the path of one");
      // A schema in a file may be a published one with custom keywords, so only an inline one is strict.
      return compileValidator(source, file === null);
    } catch (error) {
      context.addIssue(messageOf(error).replace(/\.$/, ""));
      return z.NEVER;
    }
  });
  const check = onlyKeys({
    path: path.optional(),
    exists: z.boolean().optional(),
    equals: exact.optional(),
    one_of: z.array(exact).min(1).optional(),
    matches: regex.optional(),
    // In YAML, an unquoted null is not a string.
    type: z.preprocess((given) => (given === null ? "null" : given), z.enum(TYPES)).optional(),
    schema: schema.optional(),
    csv_header: oneOrMore(scalarText).optional(),
    ...commonKeys,
  }).superRefine((given, context) => {
    const conditions = VALUE_CONDITIONS.filter((key) => given[key] !== undefined);
    const checksJson = given.path !== undefined || conditions.length > 0;
    if (given.csv_header && checksJson) context.addIssue("csv_header needs a check of its own");
    if (given.exists === false && conditions.length > 1)
      context.addIssue("what does not exist has no value to check");
    if (given.path === undefined && given.exists !== undefined) context.addIssue("exists needs a path");
    if (!given.csv_header && !checksJson && given.skill_says.length === 0)
      context.addIssue("this checks nothing: give it a path, a schema, a csv_header or skill_says");
  });
  const request = onlyKeys({
    url: text,
    method: text.regex(/^[a-z]+$/i, { error: "expected a method, such as POST" }).optional(),
    headers,
    json: z.unknown().optional(),
    body: z.string().optional(),
    status: oneOrMore(
      z.coerce.number({ error: "expected a status, such as 200" }).int().min(100).max(599),
    ).optional(),
    save: z.record(z.string().regex(/^\w+$/), path).default({}),
    checks: z.array(check).default([]),
    ...commonKeys,
  }).refine(({ json, body }) => json === undefined || body === undefined, {
    error: "give json or body, not both",
  });
  return onlyKeys({
    requests: z.array(request).default([]),
    base_url: text.optional(),
    headers,
    skill_says: commonKeys.skill_says,
  }).superRefine(({ requests, base_url: base, skill_says: texts }, context) => {
    if (requests.length + texts.length === 0) context.addIssue('this checks nothing: add "requests"');
    for (const [index, { url }] of requests.entries()) {
      if (base !== undefined || /^(?:https?:\/\/|\$\{)/i.test(url)) continue;
      const message = "expected a URL that starts with http, or a base_url at the top of the file";
      context.addIssue({ code: "custom", path: ["requests", index, "url"], message });
    }
  });
}

export type ContractFile = z.output<ReturnType<typeof contractSchema>>;
export type ContractRequest = ContractFile["requests"][number];
export type Check = ContractRequest["checks"][number];

export function readContractFile(file: string): ContractFile {
  return validateTree(contractSchema(dirname(file)), readJsonOrYaml(file), displayPath(file));
}

export function checksResponse(check: Check): boolean {
  return [check.path, check.csv_header, ...VALUE_CONDITIONS.map((key) => check[key])].some(
    (given) => given !== undefined,
  );
}
