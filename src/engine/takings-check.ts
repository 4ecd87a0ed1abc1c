// Whether a changed skill loads for requests that belong to its siblings.
import type { Case } from "../core/cases.js";
import type { CaseResult, ChangeKind, Gate } from "../core/documents.js";
import { newcomerGate } from "../core/newcomer-gate.js";
import { caseResult, changedCases, paired, withLabel } from "../core/outcomes.js";
import { givenBackIn, ownersOf, siblingsGate } from "../core/siblings-gate.js";
import type { Arm } from "./arm.js";
import type { Run } from "./run.js";
import { checkSiblings } from "./search/fresh-checks.js";

export interface Rival {
  name: string;
  /** Null for a new skill. */
  formerName: string | null;
}

interface Takings {
  gate: Gate;
  takesFrom: string[];
  before: CaseResult[];
  after: CaseResult[];
  /** Errors or a stop cut the fresh trials short. */
  isUndecided: boolean;
}

/** The results of a skill that is not on offer. They need no trial. */
export function neverLoaded(cases: readonly Case[]): CaseResult[] {
  return cases.map((item) => caseResult(item, "", [{ loaded: [] }], 1));
}

/** Both arms have been measured on `requests`. A new skill has no incumbent. */
export async function checkTakings(
  run: Run,
  { incumbent, candidate }: { incumbent: Arm | null; candidate: Arm },
  requests: readonly Case[],
  { change, newTo }: { change: ChangeKind; newTo: readonly string[] },
): Promise<Takings> {
  const { skill } = candidate.listing;
  const earlier = requests.flatMap((item) =>
    incumbent && !newTo.includes(item.expectedSkill ?? "") ? incumbent.on([item]) : neverLoaded([item]),
  );
  const [before, after] = paired(earlier, candidate.on(requests));
  const [taken, givenBack] = [changedCases(before, after).broken, givenBackIn(before, after)];
  const wasHidden = incumbent?.listing.skills.some(({ name, source }) => name === skill && source?.hiddenBy);
  if (!incumbent || change !== "edited" || wasHidden || newTo.length > 0) {
    const gate = newcomerGate(skill, { tried: after, taken, givenBack });
    return { gate, takesFrom: ownersOf(taken), before, after, isUndecided: false };
  }
  const found =
    taken.length === 0
      ? { takesFrom: [] }
      : await checkSiblings({ run, rivals: { incumbent, candidate }, stage: "siblings' cases" }, requests);
  const confirmed = taken.filter(({ expectedSkill }) =>
    found?.takesFrom.some((name) => name === expectedSkill),
  );
  const gate = siblingsGate(skill, { tried: requests.length, taken: confirmed, givenBack });
  return { gate, takesFrom: ownersOf(confirmed), before, after, isUndecided: !found };
}

/** A gate for each changed sibling that newly loads for the skill's own requests, as its trials show. */
export function rivalGates(
  { settings }: Run,
  { skill, before, after }: { skill: string; before: readonly CaseResult[]; after: readonly CaseResult[] },
  rivals: readonly Rival[],
): Gate[] {
  const asNegatives = (results: readonly CaseResult[], rival: string | null): CaseResult[] =>
    withLabel(results, true).map((result) => {
      const trials = result.trials.length > 0 ? result.trials.map((loaded) => ({ loaded })) : [null];
      return caseResult(
        { ...result, shouldTrigger: false, expectedSkill: skill },
        rival ?? "",
        trials,
        settings.threshold,
      );
    });
  return rivals.flatMap(({ name, formerName }) => {
    const [old, tried] = paired(asNegatives(before, formerName), asNegatives(after, name));
    const taken = changedCases(old, tried).broken;
    return taken.length > 0 ? newcomerGate(name, { tried, taken, givenBack: givenBackIn(old, tried) }) : [];
  });
}
