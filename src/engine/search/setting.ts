// What a search is given, and what that will take.
import { borrowCases } from "../../core/borrowing.js";
import type { Case, Split } from "../../core/cases.js";
import { type Plan, searchTrials, type TrialCounts } from "../../core/plan.js";
import { type Sides, splitCases } from "../../core/split.js";
import type { Subject } from "../../core/subject.js";
import { planOf } from "../planning.js";
import type { Run } from "../run.js";
import { checkKeptTextFits, checkSplit, warnOfQuotedCases } from "./checks.js";
import { CONTROL_TRIALS } from "./preflight.js";
import type { SearchOptions } from "./search.js";

export interface PatchingOptions extends SearchOptions {
  /** The patch that puts a description in place. It throws if the file cannot take one. */
  patchFor: (description: string, skill: Subject["skill"]) => string;
}

export interface Setting {
  run: Run;
  subject: Subject;
  own: Sides<Case>;
  borrowed: Sides<Case>;
  options: PatchingOptions;
}

/** Throws if the skill cannot be searched, before anything is spent. */
export function settingFor(run: Run, subject: Subject, options: PatchingOptions): Setting {
  options.patchFor("A trial description.", subject.skill);
  const own = splitCases(subject.cases, run.settings.seed);
  const borrowed = borrowCases(subject.skill, subject.siblings, own, run.settings.seed);
  checkKeptTextFits(options);
  checkSplit(run, subject, own, borrowed, options.shorten);
  warnOfQuotedCases(
    run,
    subject,
    [own, borrowed].flatMap(({ validation, test }) => [...validation, ...test]),
  );
  return { run, subject, own, borrowed, options };
}

/** `others` are the trials that the run has beside its searches, for every skill in it. */
export function planOfSearches(
  settings: readonly [Setting, ...Setting[]],
  others: readonly (TrialCounts & { subject: Subject })[] = [
    { subject: settings[0].subject, likelyTrials: 0, mostTrials: 0 },
  ],
): Plan {
  const [{ run, options }] = settings;
  const { proposer, rounds } = options;
  const lenders = settings
    .flatMap(({ borrowed }) => Object.values(borrowed).flat())
    .flatMap(({ expectedSkill }) => expectedSkill ?? []);
  const shown = {
    proposer: { name: proposer.name, model: proposer.model },
    rounds,
    seed: run.settings.seed,
    split: sizes(...settings.map(({ own }) => own)),
    borrowed: { cases: lenders.length, from: [...new Set(lenders)].sort() },
  };
  const parts = others.map(({ subject, likelyTrials, mostTrials }, index) => {
    const setting = settings.find((one) => one.subject === subject);
    const search = setting ? trialsOf(setting) : { likelyTrials: 0, mostTrials: 0 };
    const controls = run.agent.paid && index === 0 ? CONTROL_TRIALS : 0;
    return {
      subject,
      likelyTrials: likelyTrials + search.likelyTrials,
      mostTrials: mostTrials + search.mostTrials + controls,
    };
  });
  return planOf(run, parts, { shown, proposer, proposals: rounds * settings.length });
}

function trialsOf({ run, own, borrowed, options: { proposer, rounds, shorten } }: Setting): TrialCounts {
  const { runs, exhaustive } = run.settings;
  const candidates = Array.from({ length: rounds }, (_, index) => proposer.mostCandidates(index + 1));
  const shape = { own: sizes(own), borrowed: sizes(borrowed), candidates, runs, exhaustive, shorten };
  return searchTrials({ ...shape, deterministic: run.agent.rehearsal });
}

function sizes(...splits: Sides<Case>[]): Record<Split, number> {
  const size = (side: Split): number => splits.reduce((sum, sides) => sum + sides[side].length, 0);
  return { train: size("train"), validation: size("validation"), test: size("test") };
}
