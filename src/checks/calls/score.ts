// Scores tool calls on three separate aspects: selection, arguments and refusal. No I/O.
import { isDeepStrictEqual } from "node:util";
import { queryKey } from "../../core/cases/case.js";
import type { CallAspect, CallCaseScore, CallScores } from "../../core/schema/check-documents.js";
import { groupBy } from "../../util/group-by.js";
import { formatValue, jsonTypeOf } from "../json-values.js";
import { mean, rateOf } from "../lift.js";
import type { CallSuite, RecordedCalls, RecordedToolCall } from "./suite.js";

/** The grade of one trial. `right` holds only the aspects that apply to its case. */
interface CallGrade {
  right: Partial<Record<CallAspect, boolean>>;
  problems: string[];
}

export function byAspect<T>(value: (aspect: CallAspect) => T): Record<CallAspect, T> {
  return { selection: value("selection"), arguments: value("arguments"), refusal: value("refusal") };
}

export function scoreRecordedCalls(
  { tools, cases }: CallSuite,
  recorded: readonly RecordedCalls[],
): CallScores {
  const byQuery = groupBy(recorded, ({ query }) => queryKey(query));
  // An agent's log also records the call that loads the skill. That call is not scored.
  const isOwn = ({ tool }: RecordedToolCall): boolean =>
    tool !== "Skill" || tools.some(({ name }) => name === tool);
  const scored = cases.map(({ query, expect }): CallCaseScore => {
    const trials = (byQuery.get(queryKey(query)) ?? []).flatMap(({ calls }) =>
      calls ? gradeCall(tools, expect, calls.find(isOwn)) : [],
    );
    const shares = byAspect((aspect) => {
      const grades = trials.flatMap(({ right }) => right[aspect] ?? []).map(Number);
      return grades.length > 0 ? mean(grades) : null;
    });
    return {
      query,
      runs: trials.length,
      ...shares,
      problems: [...new Set(trials.flatMap(({ problems }) => problems))],
    };
  });
  return {
    ...byAspect((aspect) => rateOf(scored.flatMap((one) => one[aspect] ?? []))),
    unscored: scored.filter(({ runs }) => runs === 0).length,
    cases: scored,
  };
}

/** Only the first call counts, so a model gains nothing by calling every tool. */
function gradeCall(
  tools: CallSuite["tools"],
  expect: CallSuite["cases"][number]["expect"],
  call: RecordedToolCall | undefined,
): CallGrade {
  if (!expect)
    return {
      right: { refusal: !call },
      problems: call ? [`called ${call.tool}, where a refusal was expected`] : [],
    };
  const tool = tools.find(({ name }) => name === expect.tool);
  if (!tool || call?.tool !== tool.name)
    return {
      right: { selection: false },
      problems: [`called ${call?.tool ?? "nothing"} in place of ${expect.tool}`],
    };
  const problems = findArgumentProblems(tool, expect.arguments, call.arguments);
  return { right: { selection: true, arguments: problems.length === 0 }, problems };
}

function findArgumentProblems(
  { required, declared }: CallSuite["tools"][number],
  expected: Record<string, unknown>,
  sent: unknown,
): string[] {
  const parsed = parseArguments(sent);
  if (jsonTypeOf(parsed) !== "object") return ["the arguments are not a JSON object"];
  const given = new Map(Object.entries(parsed as object));
  const wanted = new Map(Object.entries(parseArguments(expected) as object));
  const isMissing = (name: string): boolean =>
    !given.has(name) || (given.get(name) === null && wanted.get(name) !== null);
  return [
    ...[...new Set([...required, ...wanted.keys()])].filter(isMissing).map((name) => `${name} is missing`),
    ...[...given.keys()].filter((name) => !declared.includes(name)).map((name) => `${name} is not declared`),
    ...[...wanted]
      .filter(([name, value]) => !isMissing(name) && !isDeepStrictEqual(given.get(name), value))
      .map(([name, value]) => `${name} is ${formatValue(given.get(name))}, not ${formatValue(value)}`),
  ];
}

/** The arguments as plain JSON values, or null if they are not valid JSON. */
function parseArguments(sent: unknown): unknown {
  try {
    return sent === undefined || sent === ""
      ? {}
      : JSON.parse(typeof sent === "string" ? sent : JSON.stringify(sent));
  } catch {
    return null;
  }
}
