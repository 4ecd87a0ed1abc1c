// Lists of the cases that went wrong or changed.

import type { RunDocument } from "../../core/schema/documents.js";
import type { CaseResult, Misroute } from "../../core/schema/scores.js";
import { isBetweenSkills } from "../../core/scoring/misroutes.js";
import { changedCases, isRight } from "../../core/scoring/outcomes.js";
import { plural, truncate } from "../../util/text.js";
import { findRivals, formatPlace, RIVALS_TITLE } from "../model/content/rivals.js";
import { summarizeTrials } from "../model/format/cases.js";
import { formatFailureTrace } from "../model/format/traces.js";
import { renderList } from "./screen.js";
import { renderParagraph, renderTitledList, type Terminal } from "./terminal.js";

const MAX_QUERY_LENGTH = 100;

export function truncateQuery({ verbose }: Terminal, query: string): string {
  return verbose ? query : truncate(query, MAX_QUERY_LENGTH);
}

/** The request after a label such as "miss". A miss or a misroute has a trace below it. */
export function renderCaseResult(
  terminal: Terminal,
  label: string,
  result: CaseResult,
  note: string,
): string {
  const prefix = `  ${label} `;
  const line = renderParagraph(terminal, `${truncateQuery(terminal, result.query)} (${note})`, prefix);
  const trace = formatFailureTrace(result);
  return trace ? `${line}\n${renderParagraph(terminal, trace, " ".repeat(prefix.length + 2))}` : line;
}

/** Those that broke come first. */
export function renderChangedCases(
  terminal: Terminal,
  title: string,
  before: readonly CaseResult[],
  after: readonly CaseResult[],
): string | null {
  const { fixed, broken } = changedCases(before, after);
  const earlier = new Map(before.map((result) => [result.id, result]));
  const renderChange = (result: CaseResult): string =>
    isRight(result)
      ? renderCaseResult(
          terminal,
          "fixed ",
          result,
          `before: ${summarizeTrials(earlier.get(result.id) ?? result)}`,
        )
      : renderCaseResult(terminal, "broken", result, `now: ${summarizeTrials(result)}`);
  return renderTitledList(
    terminal,
    title,
    renderList(terminal, [...broken, ...fixed], renderChange, { noun: "case" }),
  );
}

/** Only the requests that went from one skill to another. */
export function renderMisroutes(terminal: Terminal, misroutes: readonly Misroute[]): string | null {
  const lines = renderList(
    terminal,
    misroutes.filter(isBetweenSkills),
    ({ owner, taker, requests }) =>
      renderParagraph(terminal, `${taker} took ${requests} from ${owner}`, "  "),
    { noun: "pair" },
  );
  return renderTitledList(terminal, "Who took whose requests", lines);
}

/** Null unless an installed skill took a request. */
export function renderRivals(terminal: Terminal, runs: readonly RunDocument[]): string | null {
  const lines = renderList(
    terminal,
    findRivals(runs),
    (rival) =>
      renderParagraph(
        terminal,
        `${rival.name} took ${plural(rival.requests, "request")}. It is ${formatPlace(rival)}: ${rival.path}`,
        "  ",
      ),
    { noun: "skill", least: 1 },
  );
  return renderTitledList(terminal, RIVALS_TITLE, lines);
}
