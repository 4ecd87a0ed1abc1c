// Lists of the cases that went wrong or changed.

import type { CaseResult, Misroute } from "../../core/schema/documents.js";
import { isBetweenSkills } from "../../core/scoring/misroutes.js";
import { changedCases } from "../../core/scoring/outcomes.js";
import { plural, truncate } from "../../util/text.js";
import { summarizeTrials } from "../model/format/cases.js";
import { formatFailureTrace } from "../model/format/traces.js";
import { renderParagraph, renderTitledList, type Terminal } from "./terminal.js";

const MAX_QUERY_LENGTH = 200;
const MAX_MISROUTES = 15;

export function truncateQuery(query: string): string {
  return truncate(query, MAX_QUERY_LENGTH);
}

/** The query after a label such as "miss". A miss or a misroute has a trace below it. */
export function renderCaseResult(
  terminal: Terminal,
  label: string,
  result: CaseResult,
  note: string,
): string {
  const prefix = `  ${label} `;
  const line = renderParagraph(terminal, `${truncateQuery(result.query)} (${note})`, prefix);
  const trace = formatFailureTrace(result);
  return trace ? `${line}\n${renderParagraph(terminal, trace, " ".repeat(prefix.length + 2))}` : line;
}

export function renderChangedCases(
  terminal: Terminal,
  title: string,
  before: readonly CaseResult[],
  after: readonly CaseResult[],
): string | null {
  const { fixed, broken } = changedCases(before, after);
  const earlier = new Map(before.map((result) => [result.id, result]));
  return renderTitledList(terminal, title, [
    ...fixed.map((result) =>
      renderCaseResult(
        terminal,
        "fixed ",
        result,
        `before: ${summarizeTrials(earlier.get(result.id) ?? result)}`,
      ),
    ),
    ...broken.map((result) =>
      renderCaseResult(terminal, "broken", result, `now: ${summarizeTrials(result)}`),
    ),
  ]);
}

/** Only the requests that went from one skill to another. */
export function renderMisroutes(terminal: Terminal, misroutes: readonly Misroute[]): string | null {
  const pairs = misroutes.filter(isBetweenSkills);
  const lines = pairs
    .slice(0, MAX_MISROUTES)
    .map(({ owner, taker, requests }) =>
      renderParagraph(terminal, `${taker} took ${requests} from ${owner}`, "  "),
    );
  const more = pairs.length - lines.length;
  if (more > 0) lines.push(`  and ${plural(more, "more pair")}, in the report`);
  return renderTitledList(terminal, "Who took whose requests", lines);
}
