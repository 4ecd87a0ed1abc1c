// Rules 3 and 4 and that of --shorten, which give both descriptions fresh trials. Each gives null if errors or a stop got in the way.
import type { Case } from "../../core/cases.js";
import {
  FRESH,
  isLoss,
  isPromising,
  isTheft,
  onValidation,
  overall,
  overallObjection,
  tallyOf,
  validationObjection,
} from "../../core/confirmation.js";
import type { Candidate, Confirmation, FreshTally } from "../../core/documents.js";
import { groupedBy } from "../../core/grouping.js";
import { byRequest } from "../../core/requests.js";
import type { Run } from "../run.js";
import { Duels, type Rivals } from "./duels.js";

export interface Bout {
  run: Run;
  rivals: Rivals;
  stage: string;
}

/** Rule 3. It holds if `takesFrom` is empty. */
export async function checkSiblings(
  { run, rivals, stage }: Bout,
  borrowed: readonly Case[],
): Promise<Pick<Candidate, "takesFrom" | "borrowedTrials"> | null> {
  const duels = new Duels(run, rivals, borrowed, (rise) => rise > 0);
  const { all } = duels;
  if (!(await duels.fight(stage, FRESH.borrowed, () => !isTheft(all) && isPromising(-tallyOf(all).z))))
    return null;

  const owners = isTheft(all) ? [...new Set(all.flatMap(({ item }) => item.expectedSkill ?? []))] : [];
  const lossOf = (owner: string): number => {
    const { trials, incumbentRight, candidateRight } = tallyOf(
      all.filter(({ item }) => item.expectedSkill === owner),
    );
    return trials === 0 ? 1 : incumbentRight - candidateRight;
  };
  return {
    takesFrom: owners.filter((owner) => lossOf(owner) > 0),
    borrowedTrials: all.length > 0 ? tallyOf(all) : null,
  };
}

/** Rule 4. It holds if there is no `objection`. `ahead` says that the candidate still leads, proven or not. */
export async function checkGain(
  { run, rivals, stage }: Bout,
  { train, validation }: Record<"train" | "validation", readonly Case[]>,
  overfitted: number,
): Promise<{ confirmation: Confirmation; objection: string | null; ahead: boolean } | null> {
  const differing = (cases: readonly Case[]): Duels => new Duels(run, rivals, cases, (rise) => rise !== 0);
  // Authors can pin spellings of one request to both sides. The proposer has then seen it, so it counts with train.
  const inTrain = new Set(train);
  const requests = groupedBy(byRequest([...train, ...validation]), (spellings) =>
    spellings.some((item) => inTrain.has(item)),
  );
  const [unseenRequests = [], seenRequests = []] = [requests.get(false), requests.get(true)];
  const [unseen, seen] = [differing(unseenRequests.flat()), differing(seenRequests.flat())];
  const both = [...unseen.all, ...seen.all];
  const current = (): Confirmation =>
    onValidation(unseen.all, Math.max(1, unseenRequests.length), overfitted);
  const promising = (): boolean => isPromising(current().validation.z);

  if (!(await unseen.fight(stage, FRESH.validation, () => !!validationObjection(current()) && promising())))
    return null;
  const confirmation = current();
  let objection = validationObjection(confirmation);
  if (!objection) {
    if (!(await seen.fight(stage, FRESH.train, () => !!overallObjection(both)))) return null;
    confirmation.overall = overall(both);
    objection = overallObjection(both);
  }
  return { confirmation, objection, ahead: overall(both).gain > 0 && (run.agent.rehearsal || promising()) };
}

/** The rule of --shorten: fresh trials on each case where the candidate did worse. */
export async function checkLoss(
  { run, rivals, stage }: Bout,
  cases: readonly Case[],
): Promise<{ lost: boolean; tally: FreshTally } | null> {
  const duels = new Duels(run, rivals, cases, (rise, { shouldTrigger }) =>
    shouldTrigger ? rise < 0 : rise > 0,
  );
  const { all } = duels;
  if (!(await duels.fight(stage, FRESH.loss, () => !isLoss(all) && tallyOf(all).z < 0))) return null;
  return { lost: isLoss(all), tally: tallyOf(all) };
}
