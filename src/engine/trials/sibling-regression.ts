// Whether a description newly loads for requests that belong to the skill's siblings.
import type { Case } from "../../core/cases/case.js";
import type { Candidate } from "../../core/schema/search.js";
import { cmhTest, FRESH_TRIALS, isPromising, regressesSiblings } from "../../core/stats/fresh-trials.js";
import type { Run } from "../run.js";
import { type ArmPair, PairedRetest } from "./paired-retest.js";

/** There is no regression if `takesFrom` is empty. */
export type SiblingRegression = Pick<Candidate, "takesFrom" | "borrowedTrials">;

/** Both arms have been measured on `siblingNegatives`. Null if errors or a stop cut the fresh trials short. */
export async function checkSiblingRegression(
  run: Run,
  arms: ArmPair,
  siblingNegatives: readonly Case[],
  stage: string,
): Promise<SiblingRegression | null> {
  const retest = new PairedRetest(run, arms, siblingNegatives, (rise) => rise > 0);
  const { cases } = retest;
  const isOpen = (): boolean => !regressesSiblings(cases) && isPromising(-cmhTest(cases).z);
  if (!(await retest.runBatches(stage, FRESH_TRIALS.borrowed, isOpen))) return null;

  const owners = regressesSiblings(cases)
    ? [...new Set(cases.flatMap(({ item }) => item.expectedSkill ?? []))]
    : [];
  const lossOf = (owner: string): number => {
    const { trials, incumbentRight, candidateRight } = cmhTest(
      cases.filter(({ item }) => item.expectedSkill === owner),
    );
    return trials === 0 ? 1 : incumbentRight - candidateRight;
  };
  return {
    takesFrom: owners.filter((owner) => lossOf(owner) > 0),
    borrowedTrials: cases.length > 0 ? cmhTest(cases) : null,
  };
}
