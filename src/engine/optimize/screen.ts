// Tries a round's candidates on train, and picks the one that goes on to the keep rule.
import type { Case } from "../../core/cases/case.js";
import { countRequests } from "../../core/cases/requests.js";
import type { CaseResult, Score } from "../../core/schema/scores.js";
import { scoreOf } from "../../core/scoring/metrics.js";
import { changedCases, isRight, isScored, isWrong, onSharedCases } from "../../core/scoring/outcomes.js";
import { compareResults } from "../../core/scoring/paired-scores.js";
import { reasonToDrop } from "../../core/stats/early-stopping.js";
import { codePoints, plural } from "../../util/text.js";
import type { ProposedCandidate, ScreenedCandidate } from "./candidate.js";
import { Comparison } from "./comparison.js";
import { reject, undecided } from "./keep-rule.js";
import type { SearchOptions, SearchProblem } from "./problem.js";
import type { Search } from "./search.js";

/** The rest of train is tried in about this many parts, of at least this many cases. */
const TRAIN_PARTS = 4;
/** A flaky agent may break one train case by chance, which fresh trials then settle. */
const CLEARLY_BEHIND = 2;

/** `decision` is null for a candidate that passed. */
type TrainScreening = Pick<ScreenedCandidate, "train" | "decision">;

interface RankedCandidate {
  comparison: Comparison;
  /** How many requests of other skills it newly takes. */
  misroutes: number;
  length: number;
  train: CaseResult[];
}

export async function screenOnTrain(
  { run, options: { shorten, tieBreak = "shortest" } }: SearchProblem,
  { original, incumbent, cases }: Search,
  round: number,
  proposed: readonly ProposedCandidate[],
): Promise<{ candidates: ScreenedCandidate[]; finalist: Comparison | null }> {
  const screen = shorten ? screenForLoss : screenForGain;
  const screened = await Promise.all(
    proposed.map(async (one): Promise<ScreenedCandidate> => {
      const candidate = original.withDescription(one.description);
      const comparison = new Comparison(
        run,
        { incumbent: shorten ? original : incumbent, candidate },
        cases,
        round,
      );
      const screening: TrainScreening = one.refused
        ? { train: null, decision: { outcome: "reject", reason: one.refused, evidence: {} } }
        : await screen(comparison);
      return { ...one, ...screening, comparison, netTrainGain: 0 };
    }),
  );
  const passed = screened.flatMap(({ decision, comparison }) => (decision ? [] : comparison));
  const ranked = await rank(passed, shorten, tieBreak);
  const finalist = ranked[0]?.comparison ?? null;
  const reasons = new Map(
    ranked.map((one) => [one.comparison, whyPassedOver(one, ranked[0] ?? one, shorten)]),
  );
  const candidates = screened.map((one): ScreenedCandidate => {
    const { comparison, decision } = one;
    if (comparison === finalist) return { ...one, netTrainGain: comparison.trainGain().net };
    return {
      ...one,
      decision: decision ?? reject(comparison, reasons.get(comparison) ?? "", {}, cases.siblingNegatives),
    };
  });
  return { candidates, finalist };
}

/** The incumbent's errors come first. Each other case gets a single trial, for as long as the candidate is ahead. */
async function screenForGain(comparison: Comparison): Promise<TrainScreening> {
  const { train } = comparison.cases;
  const { exhaustive } = comparison.run.settings;
  const steps = exhaustive
    ? [comparison.casesWhereIncumbent(isScored, train)]
    : [
        comparison.casesWhereIncumbent(isWrong, train),
        ...inParts(comparison.casesWhereIncumbent(isRight, train)),
      ];
  let score: Score | null = null;
  for (const [index, cases] of steps.entries()) {
    if (!(await comparison.measure("train", cases, index === 0 ? "untilDecided" : "single")))
      return { train: null, decision: undecided(comparison.run) };
    const [before, after] = comparison.resultsOn(train);
    if (index === steps.length - 1) score = scoreOf(onSharedCases(after, before));
    const reason = exhaustive ? null : reasonToDrop(before, after);
    if (reason) return { train: score, decision: reject(comparison, reason, {}, train) };
  }
  const loss = comparison.whyOneLosesOnTrain();
  return { train: score, decision: loss ? reject(comparison, loss, {}, train) : null };
}

async function screenForLoss(comparison: Comparison): Promise<TrainScreening> {
  const { train } = comparison.cases;
  if (!(await comparison.measure("train", comparison.casesWhereIncumbent(isScored, train), "untilDecided")))
    return { train: null, decision: undecided(comparison.run) };
  const [before, after] = comparison.resultsOn(train);
  const changed = changedCases(before, after);
  const [fixed, broken] = [countRequests(changed.fixed), countRequests(changed.broken)];
  const isBehind = comparison.run.agent.rehearsal ? broken > 0 : broken - fixed >= CLEARLY_BEHIND;
  return {
    train: scoreOf(onSharedCases(after, before)),
    decision: isBehind ? reject(comparison, `it broke ${plural(broken, "train case")}`, {}, train) : null,
  };
}

function inParts(cases: readonly Case[]): Case[][] {
  const size = Math.max(TRAIN_PARTS, Math.ceil(cases.length / TRAIN_PARTS));
  return Array.from({ length: Math.ceil(cases.length / size) }, (_, index) =>
    cases.slice(index * size, (index + 1) * size),
  );
}

/** Best on train first, or shortest. One that loads for a sibling's request would probably waste the round. */
async function rank(
  comparisons: readonly Comparison[],
  shortestFirst: boolean,
  tieBreak: SearchOptions["tieBreak"],
): Promise<RankedCandidate[]> {
  const misroutes = comparisons.length < 2 ? [] : await Promise.all(comparisons.map(countNewMisroutes));
  return comparisons
    .map((comparison, index) => ({
      comparison,
      misroutes: misroutes[index] ?? 0,
      length: codePoints(comparison.candidate.description),
      train: comparison.candidate.resultsOn(comparison.cases.train),
    }))
    .sort(
      (a, b) =>
        a.misroutes - b.misroutes ||
        (shortestFirst ? a.length - b.length : 0) ||
        compareResults(a.train, b.train) ||
        (tieBreak === "shortest" ? a.length - b.length : 0),
    );
}

function whyPassedOver(one: RankedCandidate, best: RankedCandidate, shorten: boolean): string {
  if (one.misroutes > best.misroutes) return "another candidate took fewer requests of other skills";
  if (shorten && one.length > best.length) return "a shorter candidate also held up on train";
  if (compareResults(one.train, best.train) !== 0) return "another candidate did better on train";
  return `it tied on train with ${best.length < one.length ? "a shorter" : "an earlier"} candidate`;
}

/** The sibling negatives on the train side that load the candidate and not the incumbent. */
async function countNewMisroutes(comparison: Comparison): Promise<number> {
  const cases = comparison.cases.siblingNegatives.filter(({ split }) => split === "train");
  await comparison.measure("train", cases, "single");
  return changedCases(...comparison.resultsOn(cases)).broken.length;
}
