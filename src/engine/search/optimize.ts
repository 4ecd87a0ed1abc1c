import { reasonToCount } from "../../core/borrowing.js";
import { copyDetector } from "../../core/candidate-checks.js";
import { type Case, SPLITS, type Split, type TriggerCase } from "../../core/cases.js";
import { differenceOf } from "../../core/difference.js";
import type { CaseResult, Finding, OptimizeResult } from "../../core/documents.js";
import { contradictionOf, isMeasured } from "../../core/held-out.js";
import { scoreOf } from "../../core/metrics.js";
import { isWrong, paired, tooManyUnscored } from "../../core/outcomes.js";
import { charactersOf } from "../../core/rewrites.js";
import type { Sides } from "../../core/split.js";
import type { Subject } from "../../core/subject.js";
import { Arm } from "../arm.js";
import { checkListing } from "../listing-checks.js";
import type { Run, Work } from "../run.js";
import { listingOf } from "../trial-runner.js";
import {
  neverRightCases,
  warnOfHeldOut,
  warnOfNeverRight,
  warnOfOverfitting,
  warnOfRefusals,
} from "./findings.js";
import { preflight } from "./preflight.js";
import { Proposals } from "./proposals.js";
import { Search } from "./search.js";
import { type PatchingOptions, planOfSearches, type Setting, settingFor } from "./setting.js";

const NO_CANDIDATE =
  'The proposer found no candidate. Give the body an opening sentence and a "When to use" list, allow a greater length, or use another proposer.';

const UNTESTED = "the search kept it, but too few of the test cases were scored to check it";

const NO_SHORTER = "The proposer found no shorter description to try.";

export function optimization(
  run: Run,
  given: Subject<TriggerCase>,
  options: PatchingOptions,
): Work<OptimizeResult> {
  const setting = settingFor(run, run.prepare(given), options);
  const plan = planOfSearches([setting]);
  const perform = async (): Promise<OptimizeResult> => {
    await checkSetUp(setting);
    const { finding, measured, undecided } = await searchFor(setting);
    const { original, best } = finding;
    return {
      kind: "optimize",
      all: false,
      ...run.finish(plan, measured, undecided),
      proposer: { name: options.proposer.name, model: options.proposer.model },
      characters: options.shorten
        ? charactersOf([{ before: original.description, after: best.description }])
        : null,
      ...finding,
    };
  };
  return { plan, check: () => checkListing(run, setting.subject, { mustBeShown: true }), perform };
}

export interface SearchOutcome {
  finding: Finding;
  /** The results that it rests on, and whether errors or a stop kept it from a decision. */
  measured: CaseResult[][];
  undecided: boolean;
}

/** Once a run, before anything else is spent. */
export function checkSetUp(setting: Setting): Promise<void> {
  const { run, subject } = setting;
  return preflight(run, listingOf(subject.skill, subject.siblings), proposalsFor(setting));
}

function proposalsFor({ run, subject, borrowed, options }: Setting): Proposals {
  const queries = [...subject.cases, ...Object.values(borrowed).flat()].map(({ query }) => query);
  const constraints = { ...options, copiesACase: copyDetector(queries, subject.skill.description) };
  return new Proposals(run, options.proposer, subject, constraints);
}

export async function searchFor(setting: Setting): Promise<SearchOutcome> {
  const { run, subject, own, borrowed, options } = setting;
  const { skill, siblings } = subject;
  const { shorten } = options;
  const patchFor = ({ description }: Arm): string => options.patchFor(description, skill);
  const proposals = proposalsFor(setting);
  const original = new Arm(run, skill, siblings);

  const guards = [...borrowed.train, ...borrowed.validation];
  const searched = [...own.train, ...own.validation, ...guards];
  const { sides, borrowedCounted } = await measureOriginal(setting, original, searched);
  const cases = { train: sides.train, validation: sides.validation, borrowed: guards };
  const shown = [...own.train, ...borrowed.train];
  const search = new Search(original, { run, subject, cases, shown, options, proposals });
  const baselines = [original.on(searched), original.on([...sides.train, ...sides.validation])];
  const sound = !baselines.some(tooManyUnscored);
  const ended = sound ? await search.playRounds() : "errors";
  const stopReason = run.stopper.stop?.cause ?? ended;

  const { incumbent, leader, hearings, rounds } = search;
  const hasWinner = incumbent !== original;
  const heldOutSplit = own.test.length > 0 ? "test" : "validation";
  const heldOut = sound && !run.stopped ? sides[heldOutSplit] : [];
  const [before, after] = await measureHeldOut(setting, incumbent.description, heldOut);
  const heldOutGain = hasWinner ? differenceOf(before, after) : null;
  const needsTest = hasWinner && heldOutSplit === "test";
  const untested = needsTest && (run.stopped || !isMeasured(before, after));
  const objection = untested ? UNTESTED : needsTest ? contradictionOf(before, after) : null;
  const improved = hasWinner && objection === null;
  const [best, bestHeldOut] = improved ? [incumbent, after] : [original, before];
  const lead = objection
    ? { arm: incumbent, reason: objection, tested: after }
    : leader && !improved && { arm: leader.arm, reason: leader.record.reason, tested: [] };
  const neverRight = run.stopped || shorten ? [] : neverRightCases(original, hearings, searched);

  if (stopReason === "no-candidates" && rounds.length === 0) run.warn(shorten ? NO_SHORTER : NO_CANDIDATE);
  if (hearings.length === 0) warnOfRefusals(run, rounds);
  if (!hasWinner) warnOfOverfitting(run, hearings);
  warnOfNeverRight(run, neverRight, hearings.length);
  if (improved && heldOutGain && !run.stopped) warnOfHeldOut(run, heldOutGain, before, after, shorten);

  const undecided = !sound || untested || (!hasWinner && (search.undecided || stopReason !== ended));
  const [train, validation] = [original.on(sides.train), original.on(sides.validation)];
  const validationCannotTell = !shorten && train.some(isWrong) && !validation.some(isWrong);
  const unsettled = lead || undecided || validationCannotTell ? "inconclusive" : "unchanged";
  const reported = [...train, ...(heldOutSplit === "test" ? validation : []), ...after];
  const success = shorten ? "shortened" : "improved";
  const finding: Finding = {
    skill: skill.name,
    path: skill.path ?? null,
    siblings: siblings.map(({ name }) => name),
    verdict: improved ? success : unsettled,
    stopReason,
    original: {
      description: original.description,
      train: scoreOf(train),
      validation: scoreOf(validation),
      heldOut: scoreOf(before),
      cases: before,
      searched: original.onMet(searched),
    },
    best: {
      description: best.description,
      heldOut: scoreOf(bestHeldOut),
      cases: bestHeldOut,
      searched: best.onMet(searched),
    },
    unproven: lead
      ? {
          description: lead.arm.description,
          diff: patchFor(lead.arm),
          reason: lead.reason,
          searched: [...lead.arm.onMet(searched), ...lead.tested],
        }
      : null,
    heldOutSplit,
    heldOutGain,
    cases: SPLITS.flatMap((split) =>
      [...own[split], ...borrowed[split]].map((item) => ({
        id: item.id,
        query: item.query,
        shouldTrigger: item.shouldTrigger,
        modelLabelled: item.modelLabelled,
        split,
        borrowedFrom: borrowed[split].includes(item) ? item.expectedSkill : null,
      })),
    ),
    borrowedCounted,
    neverRight,
    rounds,
    diff: improved ? patchFor(incumbent) : "",
  };
  return { finding, measured: [...baselines, reported], undecided };
}

/** Measures the original, which decides once and for all whether the borrowed cases count in the scores. */
async function measureOriginal(
  { run, own, borrowed }: Setting,
  original: Arm,
  cases: readonly Case[],
): Promise<{ sides: Sides<Case>; borrowedCounted: boolean }> {
  await Arm.measure(run, [original], cases, { stage: "original", depth: "settled" });
  const reason = reasonToCount(own.validation, original.on(borrowed.train));
  const on = (side: Split): Case[] => [...own[side], ...(reason ? borrowed[side] : [])];
  const sides = { train: on("train"), validation: on("validation"), test: on("test") };
  if (!run.stopped) {
    if (reason) run.warn(`The borrowed cases count in F1 and the false-trigger rate, since ${reason}.`);
    const role = reason ? "counted" : "guards";
    const [train, validation] = [scoreOf(original.on(sides.train)), scoreOf(original.on(sides.validation))];
    run.emit({ type: "baseline", train, validation, borrowed: borrowed.train.length > 0 ? role : null });
  }
  return { sides, borrowedCounted: reason !== null };
}

/** Fresh trials of the original and the best, since those that chose the winner flatter it. */
async function measureHeldOut(
  { run, subject: { skill, siblings } }: Setting,
  best: string,
  cases: readonly Case[],
): Promise<[before: CaseResult[], after: CaseResult[]]> {
  const arms = [...new Set([skill.description, best])].map(
    (description) => new Arm(run, { ...skill, description }, siblings),
  );
  await Arm.measure(run, arms, cases, { stage: "held-out", depth: "settled", purpose: "held-out" });
  const [before = [], after = before] = arms.map((arm) => arm.on(cases));
  return paired(before, after);
}
