import type { Case } from "../../core/cases/case.js";
import { FIRST_ROUTING } from "../../core/routings.js";
import type { CaseResult } from "../../core/schema/scores.js";
import { contradictionOf, isMeasured, whyNotBorneOut } from "../../core/scoring/held-out.js";
import { paired } from "../../core/scoring/outcomes.js";
import { Arm } from "../trials/arm.js";
import type { SkillGroup } from "../trials/group.js";
import { createOriginalArm, type SearchProblem } from "./problem.js";

export const UNTESTED = "the search kept it, but too few of the held-out cases were scored to check it";

export interface HeldOut {
  split: "test" | "validation";
  /** The original's results, and those of the rewrite that was kept, or else the original's again. */
  before: CaseResult[];
  after: CaseResult[];
  /** Why the rewrite that the search kept cannot stand, or null. */
  overruledBecause: string | null;
  /** Errors or a stop kept the test cases from checking it. */
  isUntested: boolean;
}

export async function measureHeldOut(
  problem: SearchProblem,
  split: HeldOut["split"],
  available: readonly Case[],
  kept: Arm | null,
): Promise<HeldOut> {
  const { run, options, group } = problem;
  const cases = run.stopped ? [] : available;
  // New arms, so that no trial of the search is used again.
  const original = createOriginalArm(problem);
  const arms = [original, ...(kept ? [original.withDescription(kept.description)] : [])];
  await Arm.measure(run, arms, cases, { stage: "held-out", depth: "untilDecided", purpose: "held-out" });
  const [ofOriginal = [], ofKept = ofOriginal] = arms.map((arm) => arm.resultsOn(cases));
  const [before, after] = paired(ofOriginal, ofKept);

  const heldOut = { split, before, after, overruledBecause: null, isUntested: false };
  if (split !== "test" || kept === null) return heldOut;
  if (run.stopped || !isMeasured(before, after))
    return { ...heldOut, overruledBecause: UNTESTED, isUntested: true };
  // The first routing is kept for earlier runs, so it gets no new rule.
  const isStrict = (run.agent.routing ?? FIRST_ROUTING) !== FIRST_ROUTING && !options.shorten;
  const overruledBecause =
    contradictionOf(before, after) ??
    (isStrict ? whyNotBorneOut(before, after) : null) ??
    (group && contradictionForOne(group, heldOut, isStrict));
  return { ...heldOut, overruledBecause };
}

/** A gain of the group must not hide a loss of one of its skills. */
function contradictionForOne(
  group: SkillGroup,
  { before, after }: HeldOut,
  isStrict: boolean,
): string | null {
  for (const name of group.names) {
    const contradiction = contradictionOf(group.resultsOf(name, before), group.resultsOf(name, after));
    if (contradiction) return `for ${name}, ${contradiction}`;
  }
  const loss = isStrict && group.whyOneLoses(before, after);
  return loss ? `on the held-out cases ${loss}` : null;
}
