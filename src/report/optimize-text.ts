import type { OptimizeResult } from "../core/documents.js";
import { tooManyUnscored } from "../core/outcomes.js";
import { plural } from "../core/text.js";
import { changedCaseList, wordDiff } from "./changes.js";
import { labellerText, scoreTable, tally } from "./scores.js";
import { paragraph, sections, type Terminal } from "./terminal.js";

const STOP_REASONS: Record<OptimizeResult["stopReason"], string> = {
  rounds: "all rounds were used",
  perfect: "validation has no error left to fix",
  "no-candidates": "the proposer had nothing more to try",
  errors: "of errors",
  interrupted: "it was interrupted",
  budget: "it reached its limit",
  "usage-limit": "the provider would serve no more",
};

export function optimizeText(terminal: Terminal, result: OptimizeResult): string {
  const { original, best, unproven, verdict, rounds, stopReason } = result;
  const rewrite = verdict === "improved" ? best : unproven;
  return sections(
    paragraph(
      terminal,
      `The search ended after ${plural(rounds.length, "round")}, because ${STOP_REASONS[stopReason]}.`,
    ),
    heldOutText(terminal, result),
    changedCaseList(terminal, "Held-out cases that changed", original.cases, best.cases),
    rewrite &&
      `${terminal.paint("bold", unproven ? "Unproven leader" : "Description")}\n${wordDiff(terminal, original.description, rewrite.description)}`,
    terminal.paint("bold", paragraph(terminal, `Verdict: ${verdict}. ${meaningOf(result)}`)),
  );
}

function heldOutText(terminal: Terminal, result: OptimizeResult): string | null {
  const { original, best, heldOutSplit, heldOutGain, settings, verdict } = result;
  if (!original.heldOut) return null;
  if (tooManyUnscored(original.cases))
    return "There are no held-out figures, since too few of their trials were scored.";
  const source =
    heldOutSplit === "test"
      ? "test cases, which took no part in the search"
      : "validation cases, also used for selection";
  const columns =
    verdict === "improved"
      ? [
          { title: "Before", score: original.heldOut },
          { title: "After", score: best.heldOut },
        ]
      : [{ title: "Original", score: original.heldOut }];
  const flaky = best.cases.filter((item) => item.flaky).length;
  return [
    terminal.paint("bold", `Held-out: ${original.cases.length} ${source}`),
    scoreTable(columns, settings.runs),
    labellerText(terminal, verdict === "improved" ? [original.cases, best.cases] : [original.cases]),
    heldOutGain && tally(heldOutGain),
    flaky > 0 && `${plural(flaky, "flaky case")}: the skill loaded in some trials only.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function meaningOf(result: OptimizeResult): string {
  const { verdict, status, unproven, stopReason, original, heldOutGain, rehearsal, cases } = result;
  if (verdict === "improved") {
    const proof = rehearsal ? "the gain is spread over enough cases" : "fresh trials confirmed the gain";
    const doubt =
      status === "complete" && heldOutGain && heldOutGain.f1 <= 0
        ? " The held-out cases do not bear it out."
        : "";
    return `On validation, F1 rose and false triggers did not, and ${proof}.${doubt}`;
  }
  if (verdict === "unchanged") {
    return stopReason === "perfect"
      ? "These cases leave nothing to improve. Harder ones might."
      : "No candidate was shown to be better, which does not mean that none exists.";
  }
  if (status !== "complete") return "The run could not reach a decision; see the warnings.";
  const lead = unproven
    ? `A candidate led, and was not proven: ${unproven.reason}.`
    : "No candidate was kept.";
  if (original.validation?.f1 === 1) {
    return `${lead} The original passes every validation case, so only harder cases can show a gain. Add some like the train cases that it fails.`;
  }
  const own = cases.filter(({ borrowedFrom }) => borrowedFrom === null).length;
  return `${lead} More cases would settle it: go from ${own} to about ${2 * own}, with more like those that the original fails.`;
}
