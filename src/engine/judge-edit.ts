// Judges a description that was edited by hand against the one that it replaces.
import { nearestCases } from "../core/borrowing.js";
import type { TriggerCase } from "../core/cases.js";
import type { Bar, CompareResult } from "../core/documents.js";
import { hasFailed, limitGates } from "../core/gates.js";
import { changedCases, paired, tooManyUnscored } from "../core/outcomes.js";
import { mostPairs } from "../core/plan.js";
import { regressionGates } from "../core/regression.js";
import { givenBackIn, ownersOf, siblingsGate } from "../core/siblings-gate.js";
import type { Subject } from "../core/subject.js";
import { Arm } from "./arm.js";
import { checkListings, conclude } from "./compare.js";
import { planOf } from "./planning.js";
import type { Run, Work } from "./run.js";
import { checkSiblings } from "./search/fresh-checks.js";

/** More than a search borrows, since there is one edit to judge and not many. */
const BORROWED = { cases: 30, lenders: 6 };

export interface Edit {
  ref: string;
  /** The skill's description there, and those of the siblings that were edited with it. */
  description: string;
  oldSiblings: readonly { path: string; description: string }[];
  bar: Omit<Bar, "baseline">;
}

export function editJudging(
  run: Run,
  given: Subject<TriggerCase>,
  { ref, description: old, oldSiblings, bar }: Edit,
): Work<CompareResult> {
  const subject = run.prepare(given);
  const { skill, siblings, cases } = subject;
  const borrowed = nearestCases([skill.name, skill.description], siblings, cases, BORROWED);
  // The skill's own negatives may be a sibling's requests too.
  const guards = [...cases.filter(({ expectedSkill }) => expectedSkill), ...borrowed];
  const likelyTrials = 2 * (cases.length + borrowed.length) * run.settings.runs;
  const fresh = run.agent.rehearsal ? 0 : 2 * mostPairs("borrowed", guards.length);
  const plan = planOf(run, [{ subject, likelyTrials, mostTrials: likelyTrials + fresh }]);

  // Beside the new siblings, the old description would be in a state that never was, and two edits could hide each other.
  const edited = new Map<string | undefined, string>(
    oldSiblings.map(({ path, description }) => [path, description]),
  );
  const siblingsThen = siblings.map((sibling) => ({
    ...sibling,
    description: edited.get(sibling.path) ?? sibling.description,
  }));

  const perform = async (): Promise<CompareResult> => {
    const [incumbent, candidate] = [
      new Arm(run, { ...skill, description: old }, siblingsThen),
      new Arm(run, skill, siblings),
    ];
    await Arm.measure(run, [incumbent, candidate], [...cases, ...borrowed], {
      stage: skill.name,
      depth: "all",
    });
    const [before, after] = paired(incumbent.on(guards), candidate.on(guards));
    const taken = changedCases(before, after).broken;
    const found =
      taken.length === 0
        ? { takesFrom: [] }
        : await checkSiblings({ run, rivals: { incumbent, candidate }, stage: "siblings' cases" }, guards);
    const result = conclude(run, plan, subject, [incumbent, candidate], !found || tooManyUnscored(after));

    const confirmed = taken.filter(({ expectedSkill }) =>
      found?.takesFrom.some((name) => name === expectedSkill),
    );
    const complete = result.status === "complete";
    const gates = complete
      ? [
          ...regressionGates([
            { skill: skill.name, before: incumbent.on(cases), after: candidate.on(cases) },
          ]),
          siblingsGate(skill.name, {
            tried: guards.length,
            taken: confirmed,
            givenBack: givenBackIn(before, after),
          }),
        ]
      : [];
    const harmful = gates.some(hasFailed);
    const sound = result.winner === 1 ? "better" : "within-noise";
    const [lentBefore, lentAfter] = paired(incumbent.on(borrowed), candidate.on(borrowed));
    return {
      ...result,
      gates:
        complete && result.arms[1]
          ? [...gates, ...limitGates({ name: skill.name, ...result.arms[1] }, bar)]
          : gates,
      winner: harmful && result.winner === 1 ? null : result.winner,
      against: {
        ref,
        verdict: harmful ? "worse" : complete ? sound : "undecided",
        alongside: siblings.flatMap(({ name, path }) => (edited.has(path) ? name : [])),
        takesFrom: ownersOf(confirmed),
        borrowed: { before: lentBefore, after: lentAfter },
      },
    };
  };
  return { plan, check: () => checkListings(run, subject, [old, skill.description]), perform };
}
