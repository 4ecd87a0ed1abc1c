// The result of `cases import`.

import { PROGRAM_TITLES } from "../../core/provider-names.js";
import type { ImportFields } from "../../core/schema/case-review.js";
import { sum } from "../../core/scoring/metrics.js";
import { joinWithAnd, plural } from "../../util/text.js";
import { truncateQuery } from "./case-results.js";
import { renderList } from "./screen.js";
import {
  joinSections,
  renderConclusion,
  renderParagraph,
  renderTitledList,
  type Terminal,
} from "./terminal.js";

const TITLES = {
  invoked: "You called the skill yourself, so it should probably load",
  loaded: "The model loaded the skill, which may or may not be right",
  none: "None of the skills here loaded",
};

export function renderImport(terminal: Terminal, result: ImportFields): string {
  const groups = Object.entries(TITLES).map(([seen, title]) => {
    const candidates = result.candidates.filter((candidate) => candidate.seen === seen);
    const lines = renderList(
      terminal,
      candidates,
      ({ query, skill }) =>
        renderParagraph(terminal, `${skill ? `${skill}: ` : ""}${truncateQuery(terminal, query)}`, "  - "),
      { noun: "request" },
    );
    return renderTitledList(terminal, `${title} (${candidates.length})`, lines);
  });
  const details = describeRest(result).filter(Boolean).join(" ");
  return joinSections(
    renderConclusion(terminal, summarize(result)),
    ...groups,
    details && renderParagraph(terminal, details),
  );
}

function summarize({ candidates, read, added, dryRun }: ImportFields): string {
  const used = read.filter(({ conversations }) => conversations > 0);
  if (used.length === 0)
    return `No conversation was found in ${joinWithAnd([...new Set(read.map(({ folder }) => folder))])}.`;
  const programs = joinWithAnd([...new Set(used.map(({ from }) => PROGRAM_TITLES[from]))]);
  const where = `${plural(sum(used.map(({ conversations }) => conversations)), "conversation")} with ${programs}`;
  if (candidates.length === 0) return `No new request was found in ${where}.`;
  const earlier = added < candidates.length ? `, of which ${added} ${added === 1 ? "is" : "are"} new` : "";
  const outcome = dryRun
    ? "This was a dry run, so nothing was saved."
    : "None is a case until you accept it.";
  return `Found ${plural(candidates.length, "request")} in ${where}${earlier}. ${outcome}`;
}

function describeRest({
  candidates,
  known,
  leftOut,
  otherProjects,
  skipped,
}: ImportFields): (string | false)[] {
  const unread = [
    skipped.brokenLines > 0 && plural(skipped.brokenLines, "half-written or broken line"),
    skipped.unknownRows > 0 && `${plural(skipped.unknownRows, "row")} of an unknown kind`,
    skipped.longRequests > 0 && plural(skipped.longRequests, "very long request"),
  ].filter((text) => text !== false);
  return [
    known > 0 && `Left out, as cases already or as reviewed: ${known}.`,
    leftOut > 0 && `Left out, since one import takes only so many: ${leftOut}.`,
    unread.length > 0 && `Skipped ${joinWithAnd(unread)}.`,
    otherProjects > 0 && `Passed over ${plural(otherProjects, "conversation")} of other projects.`,
    candidates.length > 0 &&
      "Keys, addresses and home folders are masked, but names and other details are not.",
  ];
}
