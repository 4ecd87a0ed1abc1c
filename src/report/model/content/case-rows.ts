// The rows of a report's table of cases.

import { changedRequests } from "../../../core/cases/requests.js";
import type { CaseResult } from "../../../core/schema/scores.js";
import { createRouteFinder, findMisroutes } from "../../../core/scoring/misroutes.js";
import { changedCases, isRight, isWrong } from "../../../core/scoring/outcomes.js";
import type { CaseRow, ReportContent } from "../report.js";

/** The group of the cases that are tried to check that a description does not take its siblings' requests. */
export const OF_OTHER_SKILLS = "requests of other skills";

/** One skill's results, under each description that was tried. */
export interface SkillCaseResults {
  name: string;
  /** Shown in place of `name` when two skills have the same name. */
  label?: string | undefined;
  /** The results that decide whether each case passed. */
  cases: readonly CaseResult[];
  /** The results of each description. */
  columns: readonly (readonly CaseResult[])[];
  /** The two columns that tell what was fixed or broken. By default the first and the last. */
  compared?: readonly [before: number, after: number];
  getGroups?: (result: CaseResult) => string[];
}

export function buildCaseSections(
  skills: readonly SkillCaseResults[],
): Pick<ReportContent, "cases" | "misroutes"> {
  const findRoute = createRouteFinder(skills);
  const rows = skills.flatMap(
    ({ name, label = name, cases, columns, compared: [from, to] = [0, -1], getGroups }) => {
      const columnsById = columns.map((column) => new Map(column.map((result) => [result.id, result])));
      return cases.map((result): CaseRow => {
        const results = columnsById.map((byId) => byId.get(result.id) ?? null);
        return {
          skill: label,
          groups: getGroups?.(result) ?? [],
          result,
          results,
          change: classifyChange(results.at(from), results.at(to)),
          route: findRoute(name, result),
        };
      });
    },
  );
  return { cases: rows.sort((a, b) => getPriority(b) - getPriority(a)), misroutes: findMisroutes(skills) };
}

/** A note for where the rows hold more fixed or broken cases than the count beside the verdict says. */
export function noteNearDuplicates(before: readonly CaseResult[], after: readonly CaseResult[]): string[] {
  const [cases, requests] = [changedCases(before, after), changedRequests(before, after)];
  return cases.fixed.length === requests.fixed.length && cases.broken.length === requests.broken.length
    ? []
    : [
        "Near-duplicate cases have a row each here. Beside the verdict they count as one fixed or broken case.",
      ];
}

export function needsAttention(row: CaseRow): boolean {
  return getPriority(row) > 0;
}

function classifyChange(
  before: CaseResult | null | undefined,
  after: CaseResult | null | undefined,
): CaseRow["change"] {
  if (!before || !after) return null;
  if (isWrong(before) && isRight(after)) return "fixed";
  return isRight(before) && isWrong(after) ? "broken" : null;
}

/** From highest to lowest: broken, fixed, wrong, unscored, flaky, and 0 for a case that is simply correct. */
function getPriority({ change, result }: CaseRow): number {
  if (change) return change === "broken" ? 5 : 4;
  if (isWrong(result)) return 3;
  return result.outcome === "correct" ? Number(result.flaky) : 2;
}
