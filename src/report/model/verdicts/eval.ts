import { hasFailed, passedWithoutLosses } from "../../../core/gates/gates.js";
import { isUndecided } from "../../../core/gates/undecided.js";
import type { EvalResult } from "../../../core/schema/documents.js";
import { isDefined } from "../../../core/scoring/metrics.js";
import { isScored } from "../../../core/scoring/outcomes.js";
import { plural } from "../../../util/text.js";
import { formatOutcomeCounts } from "../format/cases.js";
import { formatLossesWithinNoise } from "../format/gates.js";
import { formatMetric } from "../format/scores.js";
import type { ReportVerdict } from "../report.js";

export function buildEvalVerdict({ status, skills, overall, gates }: EvalResult): ReportVerdict {
  const cases = skills.flatMap((skill) => skill.cases);
  const scored = cases.filter(isScored).length;
  if (status !== "complete") {
    const meaning =
      scored < cases.length
        ? `Only ${scored} of ${plural(cases.length, "case")} could be scored, so nothing is concluded.`
        : "The run was stopped, so nothing is concluded; see the warnings.";
    return { tone: "unsure", headline: "no result", meaning };
  }
  const worst = skills.find(({ score }) => score && isDefined(score, "f1"));
  const lowest =
    worst && skills.length > 1
      ? ` The lowest F1 is that of ${worst.name}, ${formatMetric(worst.score, "f1")}.`
      : "";
  const caseSummary = formatOutcomeCounts(cases) + lowest;
  if (gates.length === 0) {
    const hasF1 = overall && isDefined(overall, "f1");
    const headline = hasF1 ? `F1 ${formatMetric(overall, "f1")}` : "no F1, for lack of positive cases";
    return { tone: "plain", headline, meaning: caseSummary };
  }

  const failed = gates.filter(hasFailed).length;
  const passed = gates.filter((gate) => gate.status === "passed").length;
  const skipped = gates.length - failed - passed;
  const gateSummary = `Of ${plural(gates.length, "check")}, ${failed} failed${skipped > 0 ? ` and ${skipped} could not be made` : ""}.`;
  const meaning = `${gateSummary}${formatLossesWithinNoise(gates)} ${caseSummary}`;
  if (failed > 0) return { tone: "bad", headline: "failed", meaning };
  return passed > 0 && !gates.some(isUndecided)
    ? { tone: gates.every(passedWithoutLosses) ? "good" : "unsure", headline: "passed", meaning }
    : { tone: "unsure", headline: "not checked", meaning };
}
