// What a search comes to, in the same words for every format.
import type { CaseResult, Finding, OptimizeAllResult, OptimizeResult } from "../core/documents.js";
import { hasFailed } from "../core/gates.js";
import { falseTriggerRise } from "../core/held-out.js";
import { contradictionIn, keptRewrite } from "../core/rewrites.js";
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
  const contradicted = skills.filter(contradictionIn).map(({ skill }) => skill);
  const rises = skills
    .filter(keptRewrite)
    .flatMap((finding) => risesIn(finding).map((rise) => `for ${finding.skill} ${rise}`));
  const inCheck = (check?.skills ?? []).flatMap(({ name, before, cases }) =>
    riseText(`for ${name} in the check`, before?.cases ?? [], cases),
  );
  const meaning = [
    `Of ${plural(skills.length, "skill")} searched, ${kept} kept a rewrite${leaders > 0 ? `, and ${leaders} had an unproven leader` : ""}.`,
    contradicted.length > 0 && `The test cases contradict the rewrite of ${firstNames(contradicted, 5)}.`,
    characters && kept > 0 && savingText(characters),
    rises.length + inCheck.length > 0 && `False triggers rose ${firstNames([...rises, ...inCheck], 5)}.`,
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

function riseText(where: string, before: readonly CaseResult[], after: readonly CaseResult[]): string[] {
  const rise = falseTriggerRise(before, after);
  return rise ? [`${where} from ${rise.from} to ${rise.to}`] : [];
}

/** Where a kept rewrite has more false triggers than the original. The keep rule allows none on validation. */
function risesIn({ original, best, heldOutSplit, cases }: Finding): string[] {
  const train = new Set(cases.flatMap(({ id, split }) => (split === "train" ? id : [])));
  const onTrain = best.searched.filter(({ id }) => train.has(id));
  return [
    ...riseText(
      heldOutSplit === "test" ? "on the test cases" : "on the held-out trials",
      original.cases,
      best.cases,
    ),
    ...riseText("on the train cases", original.searched, onTrain),
  ];
}

function meaningOf(result: OptimizeResult): string {
  const { verdict, status, unproven, stopReason, original, heldOutGain, rehearsal, cases, characters } =
    result;
  const rises = risesIn(result);
  const but = rises.length > 0 ? `, but false triggers rose ${rises.join(", and ")}` : "";
  if (verdict === "shortened" && characters) {
    const reason = result.rounds.flatMap(({ candidates }) => candidates).findLast(({ kept }) => kept)?.reason;
    const doubt = heldOutGain && heldOutGain.f1 < 0 ? " The held-out cases show a loss." : "";
    return `${savingText(characters)} There was ${reason}, which does not prove that there is none${but}.${doubt}`;
  }
  if (verdict === "unchanged" && characters) return "No shorter description was found to be free of loss.";
  if (verdict === "improved") {
    const proof = rehearsal ? "the gain is spread over enough cases" : "fresh trials confirmed the gain";
    const doubt =
      status === "complete" && heldOutGain && heldOutGain.f1 <= 0
        ? " The held-out cases do not bear it out."
        : "";
    return `On validation, F1 rose and false triggers did not, and ${proof}${but}.${doubt}`;
  }
  if (verdict === "unchanged") {
    return stopReason === "perfect"
      ? "These cases leave nothing to improve. Harder ones might."
      : "No candidate was shown to be better, which does not mean that none exists.";
  }
  if (status !== "complete") return "The run could not reach a decision; see the warnings.";
  if (unproven && contradictionIn(result)) {
    return `The search kept a rewrite, but ${unproven.reason}. So it is only an unproven leader. Add cases and run again.`;
  }
  const lead = unproven
    ? `A candidate led, and was not proven: ${unproven.reason}.`
    : "No candidate was kept.";
  if (original.validation?.f1 === 1) {
    return `${lead} The original passes every validation case, so only harder cases can show a gain. Add some like the train cases that it fails.`;
  }
  const own = cases.filter(({ borrowedFrom }) => borrowedFrom === null).length;
  return `${lead} More cases would settle it: go from ${own} to about ${2 * own}, with more like those that the original fails.`;
}
