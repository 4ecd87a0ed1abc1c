// The Test Anything Protocol, as a script prints it.
import { type FinalResults, Parser, type Result } from "tap-parser";
import { oneLine, plural, shortened } from "../../core/text.js";
import { expectingFailure, fail, type Named, PASS, skip } from "./outcome.js";

/** A bare "ok" is just what a script says when it is done. */
const TAP_LINE = /^(?:TAP version \d|1\.\.\d+\s*(?:#|$)|not ok\b|ok +(?:\d+\b|[-#] )|Bail out!)/im;

type Event = [type: string, ...data: unknown[]];

/** Null if the output is not TAP. */
export function tapResults(output: string): Named[] | null {
  return TAP_LINE.test(output) ? resultsIn(Parser.parse(`${output}\n`) as Event[]) : null;
}

function resultsIn(events: readonly Event[]): Named[] {
  const results: Named[] = [];
  let inner: Named[] = [];
  let points = 0;
  for (const [type, data] of events) {
    if (type === "child") inner = resultsIn(data as Event[]);
    if (type === "assert") results.push(...withSubtests(data as Result, ++points, inner.splice(0)));
    if (type === "complete") results.push(...inner, ...planResults(data as FinalResults, points));
  }
  return results;
}

/** A test with subtests stands for them, and is listed only if it says more than they do. */
function withSubtests(point: Result, number: number, subtests: readonly Named[]): Named[] {
  const { ok, skip: skipped, todo, diag, tapError } = point;
  const name = point.name || `check ${number}`;
  const reason = (given: string | boolean): string =>
    given === true ? "no reason was given" : String(given);
  const said = diag?.message ?? diag?.error ?? (diag && JSON.stringify(diag)) ?? "";
  const outcome = ok
    ? PASS
    : fail(shortened(oneLine(typeof said === "string" ? said : JSON.stringify(said)), 300));
  if (tapError) return [{ name, ...fail(tapError) }];
  if (skipped) return [{ name, ...skip(reason(skipped)) }];
  if (todo) return [{ name, ...expectingFailure(outcome, reason(todo)) }];
  const inner = subtests.map((subtest) => ({ ...subtest, name: `${name}: ${subtest.name}` }));
  const isTold = ok ? inner.length > 0 : inner.some(({ status }) => status === "fail");
  return isTold ? inner : [...inner, { name, ...outcome }];
}

function planResults(
  { plan: { start, end, skipReason, comment }, bailout }: FinalResults,
  points: number,
): Named[] {
  const name = "the plan";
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
