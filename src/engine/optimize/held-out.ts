import type { CaseResult } from "../../core/schema/documents.js";
import { contradictionOf, isMeasured } from "../../core/scoring/held-out.js";
import { paired } from "../../core/scoring/outcomes.js";
import { Arm } from "../trials/arm.js";
import type { Baseline } from "./baseline.js";
import type { SearchProblem } from "./problem.js";

const UNTESTED = "the search kept it, but too few of the test cases were scored to check it";

export interface HeldOut {
  split: "test" | "validation";
  /** The original's results, and the incumbent's. */
  before: CaseResult[];
  after: CaseResult[];
  /** Why the rewrite that the search kept cannot stand, or null. */
  overruledBecause: string | null;
  /** Errors or a stop kept the test cases from checking it. */
  isUntested: boolean;
}

export async function measureHeldOut(
  { run, subject: { skill, siblings }, own }: SearchProblem,
  baseline: Baseline,
  incumbent: Arm,
): Promise<HeldOut> {
  const split = own.test.length > 0 ? "test" : "validation";
  const available = split === "test" ? baseline.testCases : baseline.cases.validation;
  const cases = baseline.hasEnoughScores && !run.stopped ? available : [];
  // New arms, so that no trial of the search is used again.
  const arms = [...new Set([skill.description, incumbent.description])].map(
    (description) => new Arm(run, { ...skill, description }, siblings),
  );
  await Arm.measure(run, arms, cases, { stage: "held-out", depth: "untilDecided", purpose: "held-out" });
  const [ofOriginal = [], ofIncumbent = ofOriginal] = arms.map((arm) => arm.resultsOn(cases));
  const [before, after] = paired(ofOriginal, ofIncumbent);

  const needsTest = split === "test" && incumbent !== baseline.original;
  const isUntested = needsTest && (run.stopped || !isMeasured(before, after));
  const overruledBecause = isUntested ? UNTESTED : needsTest ? contradictionOf(before, after) : null;
  return { split, before, after, overruledBecause, isUntested };
}
