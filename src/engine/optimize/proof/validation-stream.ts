// The unseen cases that finalists meet. Their order is fixed before any result, and the same for every finalist.

import type { Case, CaseIn } from "../../../core/cases/case.js";
import { countLabels, labelOf, mapLabels } from "../../../core/cases/drafts.js";
import { byRequest } from "../../../core/cases/requests.js";
import { nearestSiblingCases } from "../../../core/cases/sibling-negatives.js";
import { BATCH, MOST_BATCHES } from "../../../core/stats/points.js";
import type { Drafts } from "../../drafts/supply.js";
import { findQuotedCases } from "../input-checks.js";
import type { SearchProblem } from "../problem.js";

/** The spellings of one request. Together they are one piece of evidence. */
export type Request = readonly Case[];

export class ValidationStream {
  /** The author's validation cases. A rewrite must meet them all before it is kept. */
  readonly authors: readonly Case[];
  /** The siblings' positives that have entered a batch. */
  readonly borrowed: CaseIn<"validation">[] = [];
  readonly #drafts: Drafts;
  readonly #batches: Request[][] = [];
  readonly #waiting: Record<"positives" | "negatives", Request[]>;
  readonly #ofSiblings: CaseIn<"validation">[];

  constructor({ subject, own, siblingNegatives }: SearchProblem, drafts: Drafts) {
    // The proposer has read what train repeats or a SKILL.md quotes, so those cases earn no points.
    const seen = new Set([
      ...own.train,
      ...findQuotedCases(subject, own.validation).flatMap(({ cases }) => cases),
    ]);
    const unseen = byRequest<Case>([...own.validation, ...own.train]).filter((request) =>
      request.every((item) => !seen.has(item)),
    );
    const withLabel = (label: string): Request[] =>
      unseen.filter((request) => request.some((item) => labelOf(item) === label));
    // They are chosen by the body. Those nearest to the description would be the ones that it fails.
    const ofSiblings = nearestSiblingCases(
      [drafts.skill.name, drafts.skill.body],
      subject.siblings,
      [...subject.cases, ...siblingNegatives.train, ...siblingNegatives.test],
      { cases: MOST_BATCHES, siblings: subject.siblings.length },
    );
    this.authors = own.validation;
    this.#drafts = drafts;
    this.#waiting = { positives: withLabel("positives"), negatives: withLabel("negatives") };
    this.#ofSiblings = ofSiblings.map((item) => ({ ...item, split: "validation" }));
  }

  /** The batch with this number, from 1. Null after the last, or if the drafter cannot fill it. */
  async batch(number: number): Promise<Request[] | null> {
    if (number <= MOST_BATCHES && number > this.#batches.length) await this.#addBatch();
    return this.#batches[number - 1] ?? null;
  }

  async #addBatch(): Promise<void> {
    const borrowed = this.#ofSiblings.slice(0, BATCH.negatives / 2);
    const room = mapLabels((label) => BATCH[label] - countLabels(borrowed)[label]);
    const toDraft = mapLabels((label) => Math.max(0, room[label] - this.#waiting[label].length));
    if (!(await this.#drafts.stockUp("validation", toDraft))) return;
    this.borrowed.push(...this.#ofSiblings.splice(0, borrowed.length));
    this.#batches.push([
      ...this.#waiting.positives.splice(0, room.positives),
      ...this.#waiting.negatives.splice(0, room.negatives),
      ...[...this.#drafts.take("validation", toDraft), ...borrowed].map((item) => [item]),
    ]);
  }
}
