// The schemas of the calls check: tools, cases that expect a call or a refusal, and recorded calls.

import { z } from "zod";
import { queryKey } from "../../core/cases/case.js";
import { didYouMean } from "../../util/did-you-mean.js";
import { ignoredKey, onlyKeys, text } from "../schema-parts.js";

export interface CallTool {
  name: string;
  description?: string;
  /** The names of its arguments. */
  required?: readonly string[];
  optional?: readonly string[];
  /** A JSON Schema of its arguments, in place of the two lists. */
  inputSchema?: object;
}

export interface RecordedToolCall {
  tool: string;
  /** An object, or its JSON. */
  arguments?: unknown;
}

export interface CallCase {
  query: string;
  /** Only the arguments that are named here must have a given value. */
  expect: { tool: string; arguments?: Record<string, unknown> } | "refusal";
}

/** One trial. `calls` is empty for a refusal, and null for an error. */
export interface RecordedCalls {
  query: string;
  calls: readonly RecordedToolCall[] | null;
}

const NO_CALLS = "expected a list, which is empty for a refusal";

const names = z.array(text);
const inputSchema = z.looseObject({
  properties: z.record(z.string(), z.unknown()).default({}),
  required: names.default([]),
});

const tool = z
  .preprocess(
    (given) => renameKeys(unwrapFunction(given), { input_schema: "inputSchema", parameters: "inputSchema" }),
    onlyKeys({
      name: text.regex(/^[\w.:/-]+$/, { error: "expected a name without spaces" }),
      description: z.string().default(""),
      required: names.optional(),
      optional: names.optional(),
      inputSchema: inputSchema.optional(),
      // An MCP server or an API may also list these. They are accepted and ignored.
      ...{
        title: ignoredKey,
        annotations: ignoredKey,
        outputSchema: ignoredKey,
        _meta: ignoredKey,
        strict: ignoredKey,
      },
    }),
  )
  .refine(({ inputSchema, required, optional }) => !inputSchema || !(required ?? optional), {
    error: "give a tool inputSchema, or required and optional, not both",
  })
  .transform(({ name, description, inputSchema, optional = [], required = inputSchema?.required ?? [] }) => ({
    name,
    description,
    inputSchema,
    required,
    declared: [...new Set([...required, ...optional, ...Object.keys(inputSchema?.properties ?? {})])],
  }));

const expectedCall = onlyKeys({ tool: text, arguments: z.record(z.string(), z.unknown()).default({}) });
const callCase = onlyKeys({
  query: text,
  expect: z.preprocess(
    // "refusal" becomes null. An empty field becomes undefined, so that it is an error and not a refusal.
    (given) => (given === "refusal" ? null : (given ?? undefined)),
    z
      .custom((given) => typeof given === "object", 'expected "refusal", or a call such as {tool: NAME}')
      .pipe(expectedCall.nullable()),
  ),
  note: z.string().optional(),
});

/** It also refuses a case that no call could satisfy, since that would be blamed on the model. */
export const callSuite = onlyKeys({
  tools: z.array(tool).min(1, "expected at least one tool"),
  cases: z.array(callCase).min(1, "expected at least one case"),
}).superRefine(
  ({ tools, cases }, context) => {
    const refuse = (message: string, ...path: (string | number)[]): void =>
      context.addIssue({ code: "custom", message, path });
    const toolNames = tools.map(({ name }) => name);
    for (const [index, name] of toolNames.entries())
      if (toolNames.indexOf(name) < index) refuse("an earlier tool has this name", "tools", index, "name");
    const queries = new Set<string>();
    for (const [index, { query, expect }] of cases.entries()) {
      if (queries.has(queryKey(query))) refuse("an earlier case has this query", "cases", index, "query");
      queries.add(queryKey(query));
      if (!expect) continue;
      const declared = tools.find(({ name }) => name === expect.tool)?.declared;
      const undeclared = Object.keys(expect.arguments).find((name) => !declared?.includes(name));
      if (!declared)
        refuse(
          `there is no tool ${expect.tool}. ${didYouMean(expect.tool, toolNames)}Add it to the tools`,
          "cases",
          index,
          "expect",
          "tool",
        );
      else if (undeclared !== undefined)
        refuse(
          `${expect.tool} has no argument ${undeclared}`,
          "cases",
          index,
          "expect",
          "arguments",
          undeclared,
        );
    }
  },
  // The tools have their final form only if everything else is valid.
  { when: ({ issues }) => issues.length === 0 },
);

/** Accepts calls as the APIs return them, with text and thinking blocks in between. */
const recordedCallList = z.preprocess(
  (given) =>
    Array.isArray(given)
      ? given
          .filter((block) => !/^(?:text|thinking|redacted_thinking)$/.test(block?.type))
          .map((call) =>
            renameKeys(unwrapFunction(call), {
              name: "tool",
              input: "arguments",
              args: "arguments",
              parameters: "arguments",
            }),
          )
      : given,
  z.array(z.object({ tool: text, arguments: z.unknown().optional() }), { error: NO_CALLS }).nullish(),
);

export const recordedTrial = z
  .object({
    query: text,
    calls: recordedCallList.optional(),
    error: z.unknown().optional(),
  })
  .refine(({ calls, error }) => calls !== undefined || error, {
    path: ["calls"],
    error: NO_CALLS,
  })
  .transform(({ query, calls, error }): RecordedCalls => ({ query, calls: error ? null : (calls ?? null) }));

export type CallSuite = z.output<typeof callSuite>;

/** OpenAI puts a tool, and a call, under "function". */
function unwrapFunction(given: unknown): unknown {
  return (given as { function?: unknown } | null)?.function ?? given;
}

function renameKeys(given: unknown, renamed: Record<string, string>): unknown {
  if (typeof given !== "object" || given === null || Array.isArray(given)) return given;
  const nameOf = (key: string): string =>
    Object.hasOwn(renamed, key) && !((renamed[key] as string) in given) ? (renamed[key] as string) : key;
  return Object.fromEntries(Object.entries(given).map(([key, value]) => [nameOf(key), value]));
}
