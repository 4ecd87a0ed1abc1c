// New cases for a skill: from a model, or without one from its siblings' positives.
import type { Sibling } from "../core/borrowing.js";
import type { TriggerCase } from "../core/cases.js";
import { type Counts, type DraftBrief, type Drafter, DraftSieve } from "../core/drafts.js";
import { keywordsOf } from "../core/keywords.js";
import { quotationCutter } from "../core/quotations.js";
import { isFailure } from "../core/records.js";
import type { Redact } from "../core/secrets.js";
import type { Subject } from "../core/subject.js";
import { overlap } from "../core/text.js";
import { Budget } from "./budget.js";
import { Caller } from "./caller.js";
import { Stopper } from "./stopper.js";
import { Throttle } from "./throttle.js";

/** A model that is asked for more at once starts to repeat itself. */
const OF_A_LABEL_AT_ONCE = 10;
const SPARE_ASKS = 2;
const TIMEOUT_SECONDS = 600;
const LENDERS = 4;

export interface Drafted extends Pick<DraftSieve, "kept" | "dropped" | "missing"> {
  calls: number;
  costUsd: number;
  /** Why it ended early, if it did. */
  failure: string | null;
}

interface DraftingLimits {
  maxCostUsd: number | null;
  signal: AbortSignal;
  redact: Redact;
}

/** The fewest calls that can give the counts. */
export function asksFor({ positives, negatives }: Counts): number {
  return Math.ceil(Math.max(positives, negatives) / OF_A_LABEL_AT_ONCE);
}

export function draftBrief({ skill, siblings, cases }: Subject<TriggerCase>, wanted: Counts): DraftBrief {
  // Many a body repeats the description.
  const withoutDescription = quotationCutter(skill.description);
  const body = withoutDescription(skill.body).trim();
  return {
    name: skill.name,
    body,
    siblings: nearestFirst(`${skill.name} ${body}`, siblings).map(({ name, description }) => ({
      name,
      description: withoutDescription(description),
    })),
    drafted: cases.flatMap(({ query, modelLabelled }) => (modelLabelled ? query : [])),
    positives: Math.min(wanted.positives, OF_A_LABEL_AT_ONCE),
    negatives: Math.min(wanted.negatives, OF_A_LABEL_AT_ONCE),
  };
}

export async function draftCases(
  subject: Subject<TriggerCase>,
  wanted: Counts,
  drafter: Drafter,
  limits: DraftingLimits,
): Promise<Drafted> {
  const stopper = new Stopper(limits.signal);
  const budget = new Budget(
    { maxTrials: null, maxCostUsd: limits.maxCostUsd },
    { trials: [], proposals: [] },
    stopper,
  );
  const caller = new Caller({ budget, stopper, throttle: new Throttle(1, stopper), redact: limits.redact });
  const sieve = new DraftSieve(subject.skill.name, subject.siblings, subject.cases, wanted);
  const isDone = (): boolean => asksFor(sieve.missing) === 0;
  let lastError: string | null = null;
  for (let ask = 0; ask < asksFor(wanted) + SPARE_ASKS && !isDone() && !stopper.stop; ask++) {
    const brief = draftBrief({ ...subject, cases: [...subject.cases, ...sieve.kept] }, sieve.missing);
    const drafts = await caller.call({
      counter: "proposerCalls",
      seconds: TIMEOUT_SECONDS,
      retries: "none",
      attempt: (call) => drafter.draft(brief, call),
      onEnd: (ended) => {
        lastError = isFailure(ended) ? ended.error : null;
      },
    });
    for (const draft of drafts ?? []) sieve.offer({ ...draft, modelLabelled: true });
  }
  stopper.close();
  const { proposerCalls: calls, costUsd } = budget.usage;
  return { ...sieve, calls, costUsd, failure: isDone() ? null : (stopper.stop?.message ?? lastError) };
}

/** Negatives from the nearest siblings in turn, each one's nearest first. */
export function borrowNegatives(
  { skill, siblings, cases }: Subject<TriggerCase>,
  negatives: number,
): Drafted {
  const ground = `${skill.name} ${quotationCutter(skill.description)(skill.body)}`;
  const sieve = new DraftSieve(skill.name, siblings, cases, { positives: 0, negatives });
  const lenders = nearestFirst(
    ground,
    siblings.filter((sibling) => sibling.cases?.length),
  );
  const offers = lenders.flatMap(({ name, cases: positives = [] }, rank) =>
    byNearness(ground, positives, ({ query }) => query).map((item, turn) => ({
      item: { ...item, shouldTrigger: false, expectedSkill: name },
      order: [Math.floor(rank / LENDERS), turn] as const,
    })),
  );
  offers.sort((a, b) => a.order[0] - b.order[0] || a.order[1] - b.order[1]);
  for (const { item } of offers) sieve.offer(item);
  return { ...sieve, calls: 0, costUsd: 0, failure: null };
}

function nearestFirst(ground: string, siblings: readonly Sibling[]): Sibling[] {
  return byNearness(ground, siblings, ({ name, description }) => `${name} ${description}`);
}

function byNearness<T>(ground: string, items: readonly T[], textOf: (item: T) => string): T[] {
  const stems = (text: string): Set<string> => new Set(keywordsOf(text).counts.keys());
  const own = stems(ground);
  return items
    .map((item) => ({ item, nearness: overlap(own, stems(textOf(item))) }))
    .sort((a, b) => b.nearness - a.nearness)
    .map(({ item }) => item);
}
