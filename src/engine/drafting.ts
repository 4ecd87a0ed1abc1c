// New cases for a skill: from a model, or without one from its siblings' positives.

import type { TriggerCase } from "../core/cases/case.js";
import { type DraftBrief, type Drafter, DraftFilter, type LabelCounts } from "../core/cases/drafts.js";
import type { Sibling } from "../core/cases/sibling-negatives.js";
import type { Subject } from "../core/cases/subject.js";
import { isFailure } from "../core/schema/records.js";
import { keywordsOf } from "../util/bm25.js";
import { createQuotationRemover } from "../util/quotations.js";
import { jaccard } from "../util/text.js";
import type { Run } from "./run.js";

/** A model that is asked for more at once starts to repeat itself. */
const MOST_PER_LABEL = 10;
const SPARE_CALLS = 2;
const TIMEOUT_SECONDS = 600;
const SIBLINGS_AT_ONCE = 4;

export interface Drafted extends Pick<DraftFilter, "kept" | "dropped" | "missing"> {
  calls: number;
  costUsd: number;
  /** Why it ended early, if it did. */
  failure: string | null;
}

/** The fewest calls that can give the counts. */
export function callsNeededFor({ positives, negatives }: LabelCounts): number {
  return Math.ceil(Math.max(positives, negatives) / MOST_PER_LABEL);
}

export function buildDraftBrief(
  { skill, siblings, cases }: Subject<TriggerCase>,
  wanted: LabelCounts,
): DraftBrief {
  // Many a body repeats the description.
  const withoutDescription = createQuotationRemover(skill.description);
  const body = withoutDescription(skill.body).trim();
  return {
    name: skill.name,
    body,
    siblings: nearestFirst(`${skill.name} ${body}`, siblings).map(({ name, description }) => ({
      name,
      description: withoutDescription(description),
    })),
    drafted: cases.flatMap(({ query, modelLabelled }) => (modelLabelled ? query : [])),
    positives: Math.min(wanted.positives, MOST_PER_LABEL),
    negatives: Math.min(wanted.negatives, MOST_PER_LABEL),
  };
}

/** `onDrafts` gets each answer's cases as they arrive, so that they can be saved before more is spent. */
export async function draftCases(
  run: Run,
  subject: Subject<TriggerCase>,
  { wanted, drafter }: { wanted: LabelCounts; drafter: Drafter },
  onDrafts: (cases: TriggerCase[]) => void,
): Promise<Drafted> {
  const { stopper, budget, executor } = run;
  const filter = new DraftFilter(subject.skill.name, subject.siblings, subject.cases, wanted);
  const isDone = (): boolean => callsNeededFor(filter.missing) === 0;
  let lastError: string | null = null;
  for (let ask = 0; ask < callsNeededFor(wanted) + SPARE_CALLS && !isDone() && !stopper.stop; ask++) {
    const brief = buildDraftBrief({ ...subject, cases: [...subject.cases, ...filter.kept] }, filter.missing);
    const drafts = await executor.call({
      counter: "proposerCalls",
      seconds: TIMEOUT_SECONDS,
      retries: "none",
      attempt: (call) => drafter.draft(brief, call),
      onEnd: (ended) => {
        lastError = isFailure(ended) ? ended.error : null;
      },
    });
    const earlier = filter.kept.length;
    for (const draft of drafts ?? []) filter.add({ ...draft, modelLabelled: true });
    if (filter.kept.length > earlier) onDrafts(filter.kept.slice(earlier));
  }
  stopper.close();
  const { proposerCalls: calls, costUsd } = budget.usage;
  return { ...filter, calls, costUsd, failure: isDone() ? null : (stopper.stop?.message ?? lastError) };
}

/** Negatives from the nearest siblings in turn, each one's nearest first. */
export function borrowNegatives(
  { skill, siblings, cases }: Subject<TriggerCase>,
  negatives: number,
): Drafted {
  const reference = `${skill.name} ${createQuotationRemover(skill.description)(skill.body)}`;
  const filter = new DraftFilter(skill.name, siblings, cases, { positives: 0, negatives });
  const withCases = nearestFirst(
    reference,
    siblings.filter((sibling) => sibling.cases?.length),
  );
  const offers = withCases.flatMap(({ name, cases: positives = [] }, rank) =>
    byNearness(reference, positives, ({ query }) => query).map((item, turn) => ({
      item: { ...item, shouldTrigger: false, expectedSkill: name },
      order: [Math.floor(rank / SIBLINGS_AT_ONCE), turn] as const,
    })),
  );
  offers.sort((a, b) => a.order[0] - b.order[0] || a.order[1] - b.order[1]);
  for (const { item } of offers) filter.add(item);
  return { ...filter, calls: 0, costUsd: 0, failure: null };
}

function nearestFirst(reference: string, siblings: readonly Sibling[]): Sibling[] {
  return byNearness(reference, siblings, ({ name, description }) => `${name} ${description}`);
}

function byNearness<T>(reference: string, items: readonly T[], textOf: (item: T) => string): T[] {
  const stems = (text: string): Set<string> => new Set(keywordsOf(text).counts.keys());
  const own = stems(reference);
  return items
    .map((item) => ({ item, nearness: jaccard(own, stems(textOf(item))) }))
    .sort((a, b) => b.nearness - a.nearness)
    .map(({ item }) => item);
}
