// New cases for `cases generate`: from a model, or without one from the siblings' positives.

import type { TriggerCase } from "../../core/cases/case.js";
import { DraftFilter } from "../../core/cases/draft-filter.js";
import {
  type DraftBrief,
  type Drafter,
  type LabelCounts,
  labelOf,
  mapLabels,
  totalOf,
} from "../../core/cases/drafts.js";
import type { Subject } from "../../core/cases/subject.js";
import type { Run } from "../run.js";
import { blindBodyOf, blindSkillOf, buildDraftBrief, byNearness } from "./blind-skill.js";
import { DraftRequests } from "./requests.js";

/** A model that is asked for more at once starts to repeat itself. */
const MOST_PER_LABEL = 10;
const SPARE_REQUESTS = 2;
const SIBLINGS_AT_ONCE = 4;

export interface Drafted {
  kept: TriggerCase[];
  dropped: DraftFilter["dropped"];
  calls: number;
  costUsd: number;
  /** Why it ended early, if it did. */
  failure: string | null;
}

interface DraftingTask {
  wanted: LabelCounts;
  drafter: Drafter;
  /** Whether the drafter sees the description. Such cases can never judge it, so they are pinned to train. */
  probe: boolean;
}

/** The fewest requests that can give the counts. */
export function requestsNeededFor({ positives, negatives }: LabelCounts): number {
  return Math.ceil(Math.max(positives, negatives) / MOST_PER_LABEL);
}

export function countsOfRequest(missing: LabelCounts): LabelCounts {
  return mapLabels((label) => Math.min(missing[label], MOST_PER_LABEL));
}

/** `onDrafts` gets each answer's cases as they arrive, so that they can be saved before more is spent. */
export async function draftCases(
  run: Run,
  subject: Subject<TriggerCase>,
  { wanted, drafter, probe }: DraftingTask,
  onDrafts: (cases: TriggerCase[]) => void,
): Promise<Drafted> {
  const { skill, siblings, cases } = subject;
  const blind = blindSkillOf(subject);
  const filter = new DraftFilter(skill.name, siblings, cases);
  const requests = new DraftRequests(run, drafter, filter, {
    skill: skill.name,
    attempts: 1 + SPARE_REQUESTS,
  });
  const kept: TriggerCase[] = [];
  const missing = { ...wanted };
  const buildBrief = (): DraftBrief => {
    // A draft in train may echo the description.
    const earlier = [...cases, ...kept].filter(
      (one) => one.modelLabelled && (probe || one.split !== "train"),
    );
    const asked = { ...countsOfRequest(missing), drafted: earlier.map(({ query }) => query) };
    return buildDraftBrief(probe ? "train" : "validation", blind, skill, asked);
  };

  let failure: string | null = null;
  for (let left = requestsNeededFor(wanted) + SPARE_REQUESTS; left > 0 && totalOf(missing) > 0; left--) {
    const answer = await requests.request(buildBrief());
    if (!answer) {
      failure = run.stopper.stop?.message ?? requests.lastError;
      break;
    }
    const added: TriggerCase[] = [];
    for (const draft of answer.fit) {
      if (missing[labelOf(draft)] === 0) continue;
      missing[labelOf(draft)]--;
      added.push({ ...draft, modelLabelled: true, ...(probe && { split: "train" }) });
    }
    kept.push(...added);
    if (added.length === 0) continue;
    onDrafts(added);
    // They were paid for, and here the author reads them before they are used.
    if (answer.isReadOnce)
      run.warn(
        `Some labels had no second reading, so check them with care. ${run.stopper.stop?.message ?? requests.lastError}`,
      );
  }
  run.stopper.close();
  const { proposerCalls: calls, costUsd } = run.budget.usage;
  return { kept, dropped: filter.dropped, calls, costUsd, failure };
}

/** Negatives from the nearest siblings in turn, each one's nearest first. */
export function borrowNegatives(
  { skill, siblings, cases }: Subject<TriggerCase>,
  negatives: number,
): Drafted {
  const reference = `${skill.name} ${blindBodyOf(skill)}`;
  const filter = new DraftFilter(skill.name, siblings, cases);
  const withCases = byNearness(
    reference,
    siblings.filter((sibling) => sibling.cases?.length),
    ({ name, description }) => `${name} ${description}`,
  );
  const offers = withCases.flatMap(({ name, cases: positives = [] }, rank) =>
    byNearness(reference, positives, ({ query }) => query).map((item, turn) => ({
      item: { ...item, shouldTrigger: false, expectedSkill: name },
      order: [Math.floor(rank / SIBLINGS_AT_ONCE), turn] as const,
    })),
  );
  offers.sort((a, b) => a.order[0] - b.order[0] || a.order[1] - b.order[1]);
  const kept: TriggerCase[] = [];
  for (const { item } of offers) {
    const fit = kept.length < negatives && filter.pass(item);
    if (fit) kept.push({ ...fit, modelLabelled: item.modelLabelled });
  }
  return { kept, dropped: filter.dropped, calls: 0, costUsd: 0, failure: null };
}
