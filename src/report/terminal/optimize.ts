import type { OptimizeResult, SearchFinding } from "../../core/schema/documents.js";
import { scoreOf } from "../../core/scoring/metrics.js";
import { tooManyUnscored } from "../../core/scoring/outcomes.js";
import { hasKeptRewrite, heldOutOfRewrite, rewriteOf } from "../../core/scoring/rewrites.js";
import { plural } from "../../util/text.js";
import { formatChanges, formatDrafts } from "../model/format/drafts.js";
import { formatDifference } from "../model/format/scores.js";
import { formatHeldOutTitleOf } from "../model/format/titles.js";
import { renderChangedCases, truncateQuery } from "./case-results.js";
import { renderScoresByLabeller, renderScoreTable } from "./scores.js";
import { joinSections, renderParagraph, renderTitledList, type Terminal } from "./terminal.js";
import { renderWordDiff } from "./word-diff.js";

const STOP_REASONS: Record<OptimizeResult["stopReason"], string> = {
  rounds: "all rounds were used",
  perfect: "validation has no error left to fix",
  "no-candidates": "the proposer had nothing more to try",
  errors: "of errors",
  interrupted: "it was interrupted",
  budget: "it reached its limit",
  "usage-limit": "the provider would serve no more",
};

export function renderOptimize(terminal: Terminal, result: OptimizeResult): string {
  const { original, best, unproven, rounds, stopReason, drafts } = result;
  const cause =
    drafts && stopReason === "perfect" ? "no train error was left to fix" : STOP_REASONS[stopReason];
  const rewrite = rewriteOf(result);
  return joinSections(
    !(drafts && rounds.length === 0) &&
      renderParagraph(
        terminal,
        `The search ended after ${plural(rounds.length, "round")}, because ${cause}.`,
      ),
    renderHeldOut(terminal, result),
    drafts
      ? renderDraftedSearch(terminal, result)
      : renderChangedCases(
          terminal,
          "Held-out cases that changed",
          original.cases,
          heldOutOfRewrite(result) ?? best.cases,
        ),
    rewrite &&
      `${terminal.paint("bold", unproven ? "Unproven leader" : "Description")}\n${renderWordDiff(terminal, original.description, rewrite.description)}`,
  );
}

/** The counts of the author's cases and of the drafts, and every case that the rewrite broke. */
export function renderDraftedSearch(terminal: Terminal, { drafts, changes }: SearchFinding): string {
  const broken = (changes?.broken ?? []).map(({ query, shouldTrigger, split, drafted, borrowedFrom }) => {
    const whose = drafted ? "a draft" : borrowedFrom ? `a request of ${borrowedFrom}` : "yours";
    const label = shouldTrigger ? "  now misses    " : "  now triggers  ";
    return renderParagraph(terminal, `${truncateQuery(query)} (${whose}, ${split})`, label);
  });
  return joinSections(
    changes &&
      renderTitledList(
        terminal,
        "What the rewrite changed, on all the cases that it met",
        formatChanges(changes).map((line) => renderParagraph(terminal, line, "  ")),
      ),
    renderTitledList(terminal, "Cases that it broke", broken),
    drafts && drafts.cases.length > 0 && renderParagraph(terminal, formatDrafts(drafts)),
  );
}

function renderHeldOut(terminal: Terminal, result: OptimizeResult): string | null {
  const { original, heldOutGain, settings } = result;
  if (!original.heldOut) return null;
  if (tooManyUnscored(original.cases))
    return "There are no held-out figures, since too few of their trials were scored.";
  const after = heldOutOfRewrite(result);
  const titles = hasKeptRewrite(result) ? ["Before", "After"] : ["Original", "Unproven leader"];
  const results = after ? [original.cases, after] : [original.cases];
  const columns = results.map((cases, index) => ({ title: titles[index] ?? "", score: scoreOf(cases) }));
  // Drafts have one trial each, so their rates by trial would repeat those by case.
  const trialsPerCase = result.drafts ? Math.max(...original.cases.map(({ runs }) => runs)) : settings.runs;
  const flaky = (after ?? original.cases).filter((item) => item.flaky).length;
  return [
    terminal.paint("bold", formatHeldOutTitleOf(result)),
    renderScoreTable(terminal, columns, trialsPerCase),
    renderScoresByLabeller(terminal, results),
    heldOutGain && formatDifference(heldOutGain),
    flaky > 0 && `${plural(flaky, "flaky case")}: the skill loaded in some trials only.`,
  ]
    .filter(Boolean)
    .join("\n");
}
