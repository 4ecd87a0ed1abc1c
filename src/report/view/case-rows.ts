import type { CaseResult } from "../../core/documents.js";
import { isRight, isWrong } from "../../core/outcomes.js";
import { routeFinder, takingsIn } from "../../core/takings.js";
import type { CaseRow, Content } from "./view.js";

/** One skill's cases under each description. */
export interface CaseSource {
  name: string;
  /** For a skill that has a namesake. */
  label?: string | undefined;
  /** The results that count. */
  cases: readonly CaseResult[];
  columns: readonly (readonly CaseResult[])[];
  /** The column that the first is set against, by default the last. */
  rival?: number;
  sideOf?: (result: CaseResult) => string | null;
}

export function caseContent(sources: readonly CaseSource[]): Pick<Content, "cases" | "takings"> {
  const routeOf = routeFinder(sources);
  const rows = sources.flatMap(({ name, label = name, cases, columns, rival = -1, sideOf }) => {
    const lookups = columns.map((column) => new Map(column.map((result) => [result.id, result])));
    return cases.map((result): CaseRow => {
      const results = lookups.map((lookup) => lookup.get(result.id) ?? null);
      const change = changeOf(results[0], results.at(rival));
      return {
        skill: label,
        side: sideOf?.(result) ?? null,
        result,
        results,
        change,
        route: routeOf(name, result),
      };
    });
  });
  return { cases: rows.sort((a, b) => urgencyOf(b) - urgencyOf(a)), takings: takingsIn(sources) };
}

export function outcomeText({ outcome }: Pick<CaseResult, "outcome">): string {
  return outcome === "false_positive" ? "false trigger" : outcome;
}

export function expectationText({ shouldTrigger, expectedSkill }: CaseResult): string {
  if (shouldTrigger) return "should trigger";
  return expectedSkill ? `belongs to ${expectedSkill}` : "should not trigger";
}

export function needsALook(row: CaseRow): boolean {
  return urgencyOf(row) > 0;
}

function changeOf(
  before: CaseResult | null | undefined,
  after: CaseResult | null | undefined,
): CaseRow["change"] {
  if (!before || !after) return null;
  if (isWrong(before) && isRight(after)) return "fixed";
  return isRight(before) && isWrong(after) ? "broken" : null;
}

function urgencyOf({ change, result }: CaseRow): number {
  if (change) return change === "broken" ? 5 : 4;
  if (isWrong(result)) return 3;
  return result.outcome === "correct" ? Number(result.flaky) : 2;
}
