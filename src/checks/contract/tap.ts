// The Test Anything Protocol, as a script prints it.
import { inspect, stripVTControlCharacters } from "node:util";
import { type FinalResults, Parser, type Result } from "tap-parser";
import { plural } from "../../util/text.js";
import { applyExpectedFailure, fail, type NamedOutcome, PASS, skip } from "./outcome.js";

/** A bare "ok" is just what a script says when it is done. */
const TAP_LINE =
  /^([ \t]*)(?:TAP version \d|1\.\.\d+\s*(?:#|$)|not ok\b|ok +(?:\d+(?: |$)|[-#] )|Bail out!)/gm;

export const PLAN = "the plan";

type Event = [type: string, ...data: unknown[]];

/** Null if the output is not TAP. Colours and indentation would hide a failure from the parser. */
export function parseTap(output: string): NamedOutcome[] | null {
  const plain = stripVTControlCharacters(output);
  const indent = [...plain.matchAll(TAP_LINE)].reduce(
    (least, [, lead = ""]) => Math.min(least, lead.length),
    Infinity,
  );
  if (indent === Infinity) return null;
  return resultsIn(Parser.parse(`${plain.replace(new RegExp(`^[ \\t]{${indent}}`, "gm"), "")}\n`) as Event[]);
}

function resultsIn(events: readonly Event[]): NamedOutcome[] {
  const results: NamedOutcome[] = [];
  let inner: NamedOutcome[] = [];
  let points = 0;
  for (const [type, data] of events) {
    if (type === "child") inner = resultsIn(data as Event[]);
    if (type === "assert") results.push(...withSubtests(data as Result, ++points, inner.splice(0)));
    if (type === "complete") results.push(...inner, ...planResults(data as FinalResults, points));
  }
  return results;
}

/** A test with subtests is listed itself only if it failed while none of them did. */
function withSubtests(point: Result, number: number, subtests: readonly NamedOutcome[]): NamedOutcome[] {
  const { ok, skip: skipped, todo, diag, tapError } = point;
  const name = point.name || `check ${number}`;
  const reason = (given: string | boolean): string =>
    given === true ? "no reason was given" : String(given);
  const outcome = ok ? PASS : fail(diagnosticText(diag?.message ?? diag?.error ?? diag ?? ""));
  if (tapError) return [{ name, ...fail(tapError) }];
  if (skipped) return [{ name, ...skip(reason(skipped)) }];
  // Perl's todo_skip.
  if (String(todo).startsWith("& SKIP")) return [{ name, ...skip(String(todo).slice(7)) }];
  if (ok && diag?.type === "suite" && subtests.length === 0)
    return [{ name, ...skip("the suite has no test") }];
  if (todo) return [{ name, ...applyExpectedFailure(outcome, reason(todo)) }];
  const inner = subtests.map((subtest) => ({ ...subtest, name: `${name}: ${subtest.name}` }));
  const isCoveredBySubtests = ok ? inner.length > 0 : inner.some(({ status }) => status === "fail");
  return isCoveredBySubtests ? inner : [...inner, { name, ...outcome }];
}

/** TAP's YAML can hold what JSON cannot: cycles, big integers, sets and errors. */
function diagnosticText(diagnostic: unknown): string {
  if (typeof diagnostic === "string") return diagnostic;
  if (diagnostic instanceof Error) return diagnostic.message;
  return inspect(diagnostic, { depth: 4, compact: true, breakLength: Infinity });
}

function planResults(
  { plan: { start, end, skipReason, comment }, bailout }: FinalResults,
  points: number,
): NamedOutcome[] {
  const name = PLAN;
  if (bailout) return [{ name, ...fail(`it bailed out${bailout === true ? "" : `: ${bailout}`}`) }];
  if (start === null || end === null)
    return [{ name, ...fail(`it printed no plan, such as 1..${points}, so it may have ended early`) }];
  const planned = end - start + 1;
  if (planned !== points)
    return [{ name, ...fail(`it planned ${plural(planned, "check")}, and ran ${points}`) }];
  return points > 0
    ? []
    : [{ name, ...skip((skipReason || comment).replace(/^skip\S*\s*/i, "") || "it planned no check") }];
}
