import { type Case, SPLITS, type TriggerCase } from "../core/cases.js";
import { differenceOf } from "../core/difference.js";
import type { Difference, OptimizeResult } from "../core/documents.js";
import { InputError } from "../core/errors.js";
import { scoreOf } from "../core/metrics.js";
import { isWrong, onSharedCases, tooManyUnscored } from "../core/outcomes.js";
import { MIN_POSITIVES_A_SIDE, nearDuplicateGroups, type Sides, splitCases } from "../core/split.js";
import { codePoints, excerpt, plural } from "../core/text.js";
import type { Run, Subject } from "./run.js";
import { type Findings, Search, type SearchOptions } from "./search.js";

export interface OptimizeOptions extends SearchOptions {
  /** The patch that puts a description in place. */
  patchFor: (description: string) => string;
}

export async function optimize(
  run: Run,
  given: Subject<TriggerCase>,
  options: OptimizeOptions,
): Promise<OptimizeResult> {
  const subject = run.prepare(given);
  const { skill, siblings } = subject;
  const sides = splitCases(subject.cases, run.settings.seed);
  checkSplit(run, subject, sides);
  checkKeptTextFits(options);
  const heldOutSplit = sides.test.length > 0 ? "test" : "validation";
  const proposer = { name: options.proposer.name, model: options.proposer.model };
  const split = { train: sides.train.length, validation: sides.validation.length, test: sides.test.length };
  const perRound = Array.from({ length: options.rounds }, (_, index) =>
    options.proposer.mostCandidates(index + 1),
  );
  const searched = [1, ...perRound.filter(Boolean)].reduce(
    (sum, count) => sum + count * split.train + split.validation,
    0,
  );
  run.announce([subject], searched + 2 * split[heldOutSplit], {
    proposer,
    rounds: options.rounds,
    seed: run.settings.seed,
    split,
  });

  const found = await new Search(
    run,
    subject,
    { train: sides.train, validation: sides.validation },
    options,
  ).find();
  const { original, incumbent, leader } = found;
  const improved = incumbent !== original;
  const baseline = [...original.train, ...original.validation];

  // Fresh trials, since those that chose the winner flatter it.
  const [rawBefore = [], rawAfter = rawBefore] = await run.trials.measure({
    stage: `held-out, ${heldOutSplit}`,
    skill: skill.name,
    siblings,
    descriptions: improved ? [original.description, incumbent.description] : [original.description],
    cases: tooManyUnscored(baseline) || run.trials.stop ? [] : sides[heldOutSplit],
  });
  const [before, after] = [onSharedCases(rawBefore, rawAfter), onSharedCases(rawAfter, rawBefore)];
  const heldOutGain = improved ? differenceOf(before, after) : null;
  const [scoreBefore, scoreAfter] = [scoreOf(before), scoreOf(after)];
  if (heldOutGain) warnOfWeakGain(run, heldOutGain);
  if (scoreBefore && scoreAfter && scoreAfter.falseTriggerRate > scoreBefore.falseTriggerRate) {
    run.warn(
      `On held-out trials false triggers rose, from ${scoreBefore.counts.fp} to ${scoreAfter.counts.fp}.`,
    );
  }

  const unsettled = !improved && found.undecided;
  const searchAndHeldOut = [
    ...original.train,
    ...(heldOutSplit === "test" ? original.validation : []),
    ...after,
  ];
  return {
    kind: "optimize",
    ...run.finish([baseline, searchAndHeldOut], unsettled),
    skill: skill.name,
    siblings: siblings.map(({ name }) => name),
    proposer,
    verdict: verdictOf(found),
    stopReason: found.stopReason,
    original: {
      description: original.description,
      train: scoreOf(original.train),
      validation: scoreOf(original.validation),
      heldOut: scoreBefore,
      cases: before,
    },
    best: { description: incumbent.description, heldOut: scoreAfter, cases: after },
    unproven:
      leader && !improved
        ? { description: leader.description, diff: options.patchFor(leader.description) }
        : null,
    heldOutSplit,
    heldOutGain,
    cases: SPLITS.flatMap((side) =>
      sides[side].map(({ id, query, shouldTrigger }) => ({
        id,
        query,
        shouldTrigger,
        split: side,
        borrowedFrom: null,
      })),
    ),
    rounds: found.rounds,
    diff: improved ? options.patchFor(incumbent.description) : "",
  };
}

function verdictOf({
  original,
  incumbent,
  leader,
  undecided,
  stopReason,
}: Findings): OptimizeResult["verdict"] {
  if (incumbent !== original) return "improved";
  const cutShort = stopReason === "errors" || stopReason === "interrupted";
  const validationCannotTell = original.train.some(isWrong) && !original.validation.some(isWrong);
  return leader || undecided || cutShort || validationCannotTell ? "inconclusive" : "unchanged";
}

function warnOfWeakGain(run: Run, { f1, fixed, broken, beyondNoise }: Difference): void {
  const tally = `${plural(fixed, "case")} fixed, ${broken} broken`;
  if (f1 <= 0) {
    run.warn(
      `The held-out trials do not bear out the gain (${tally}). Add cases and run again before you apply it.`,
    );
  } else if (!beyondNoise) {
    run.warn(`The held-out gain is small enough to be luck (${tally}). More cases would settle it.`);
  }
}

function checkKeptTextFits({ keep, maxLength }: SearchOptions): void {
  const unfit = keep.find((text) => codePoints(text) > maxLength || /[<>]|---/.test(text));
  if (unfit === undefined) return;
  throw new InputError(
    `No description can hold the text to keep, ${excerpt(unfit)}. It must have at most ${maxLength} characters, and no angle brackets or "---".`,
  );
}

function checkSplit(run: Run, { skill, cases }: Subject, sides: Sides<Case>): void {
  const groups = nearDuplicateGroups(cases);
  for (const side of SPLITS) {
    const positives = sides[side].filter(({ shouldTrigger }) => shouldTrigger).length;
    if (positives >= MIN_POSITIVES_A_SIDE || (side === "test" && sides.test.length === 0)) continue;
    const pinned = cases.some(({ split }) => split) ? `, or change their "split"` : "";
    const alike =
      groups.length < cases.length ? " Near-duplicates stay on one side, so vary the wording." : "";
    throw new InputError(
      `${skill.name} has too few cases to optimize: the ${side} split would have ${plural(positives, "positive")}, and needs ${MIN_POSITIVES_A_SIDE}. Add cases that should trigger it${pinned}; ten of each label is a good start.${alike}`,
    );
  }
  if (sides.validation.every(({ shouldTrigger }) => shouldTrigger)) {
    run.warn(
      "Validation has no negative case, so a rewrite that fires on everything would pass. Add near misses.",
    );
  }
  for (const group of groups) {
    if (new Set(group.flatMap(({ split }) => split ?? [])).size < 2) continue;
    run.warn(
      `Near-duplicates of ${excerpt(group[0]?.query ?? "")} have different "split" values. Put them on one side.`,
    );
  }
}
