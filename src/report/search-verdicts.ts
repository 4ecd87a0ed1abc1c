// What a search comes to, in the same words for every format.
import type { Finding, OptimizeAllResult, OptimizeResult } from "../core/documents.js";
import { hasFailed } from "../core/gates.js";
import { keptRewrite } from "../core/rewrites.js";
import { firstNames, plural } from "../core/text.js";
import { slipText } from "./gate-text.js";
import type { Verdict } from "./verdicts.js";

export const TONES: Record<Finding["verdict"], Verdict["tone"]> = {
  improved: "good",
  shortened: "good",
  unchanged: "plain",
  inconclusive: "unsure",
};

export function searchVerdict(document: OptimizeResult | OptimizeAllResult): Verdict {
  return document.all
    ? collectionVerdict(document)
    : { tone: TONES[document.verdict], headline: document.verdict, meaning: meaningOf(document) };
}

function collectionVerdict({
  verdict,
  skills,
  gates,
  check,
  status,
  characters,
}: OptimizeAllResult): Verdict {
  const kept = skills.filter(keptRewrite).length;
  const leaders = skills.filter(({ unproven }) => unproven).length;
  const harmed = gates.filter(hasFailed).map(({ skill }) => skill ?? "all skills together");
  const checked = check && status === "complete" ? "found no drop beyond noise" : "was not completed";
  const meaning = [
    `Of ${plural(skills.length, "skill")} searched, ${kept} kept a rewrite${leaders > 0 ? `, and ${leaders} had an unproven leader` : ""}.`,
    characters && kept > 0 && savingText(characters),
    kept > 0 &&
      `The check of the whole collection ${harmed.length > 0 ? `found harm to ${firstNames(harmed, 5)}` : checked}.${slipText(gates)}`,
  ]
    .filter(Boolean)
    .join(" ");
  if (harmed.length > 0) return { tone: "bad", headline: "check failed", meaning };
  return { tone: status === "complete" ? TONES[verdict] : "unsure", headline: verdict, meaning };
}

function savingText({ before, after, saved }: NonNullable<OptimizeResult["characters"]>): string {
  return `${before} characters became ${after}: ${saved} saved (${Math.round((100 * saved) / before)}%).`;
}

function meaningOf(result: OptimizeResult): string {
  const { verdict, status, unproven, stopReason, original, heldOutGain, rehearsal, cases, characters } =
    result;
  if (verdict === "shortened" && characters) {
    const reason = result.rounds.flatMap(({ candidates }) => candidates).findLast(({ kept }) => kept)?.reason;
    const doubt = heldOutGain && heldOutGain.f1 < 0 ? " The held-out cases show a loss." : "";
    return `${savingText(characters)} There was ${reason}, which does not prove that there is none.${doubt}`;
  }
  if (verdict === "unchanged" && characters) return "No shorter description was found to be free of loss.";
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
