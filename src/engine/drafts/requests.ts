// One request for drafts, and the second reading of their labels. Each answer is recorded, so `resume` pays for none again.

import type { DraftFilter } from "../../core/cases/draft-filter.js";
import { type Draft, type DraftBrief, type Drafter, totalOf } from "../../core/cases/drafts.js";
import type { Call } from "../../core/ports.js";
import { type DraftRecord, isFailure } from "../../core/schema/records.js";
import { plural } from "../../util/text.js";
import type { Run } from "../run.js";

const TIMEOUT_SECONDS = 600;

type Answer = Pick<DraftRecord, "cases" | "labels">;

interface DraftAnswer {
  written: readonly Draft[];
  /** Those that were not dropped. */
  fit: Draft[];
  /** The second reading failed, or the run stopped before it. */
  isReadOnce: boolean;
}

export class DraftRequests {
  lastError: string | null = null;
  readonly drafter: Drafter;
  readonly filter: DraftFilter;
  readonly #run: Run;
  readonly #skill: string;
  readonly #attempts: number;
  readonly #recorded: DraftRecord[];
  readonly #labels: Map<string, boolean | null>;

  /**
   * `skill` tells this skill's records from others' in the run.
   * A refusal or prose is often chance, so the drafter is down only after `attempts` failures in a row.
   */
  constructor(
    run: Run,
    drafter: Drafter,
    filter: DraftFilter,
    { skill, attempts }: { skill: string; attempts: number },
  ) {
    const own = (run.history.drafts ?? []).filter((record) => record.skill === skill);
    this.drafter = drafter;
    this.filter = filter;
    this.#run = run;
    this.#skill = skill;
    this.#attempts = attempts;
    this.#recorded = own.filter(({ cases }) => cases);
    this.#labels = new Map(
      own.flatMap(({ labels }) => labels ?? []).map((one) => [one.query, one.shouldTrigger]),
    );
  }

  /** Null if the drafter is down, or the run has stopped. */
  async request(brief: DraftBrief): Promise<DraftAnswer | null> {
    const written = this.#replay(brief) ?? (await this.#draft(brief));
    if (!written) return null;
    const passed = written.flatMap((draft) => this.filter.pass(draft) ?? []);
    const confirmed = await this.#confirmLabels(brief, passed);
    return { written, fit: confirmed ?? passed, isReadOnce: confirmed === null };
  }

  #replay({ purpose }: DraftBrief): Answer["cases"] | undefined {
    const index = this.#recorded.findIndex((record) => record.purpose === purpose);
    return index < 0 ? undefined : this.#recorded.splice(index, 1)[0]?.cases;
  }

  async #draft(brief: DraftBrief): Promise<Answer["cases"] | undefined> {
    if (!this.#run.stopped)
      this.#run.emit({
        type: "note",
        message: `Drafting ${plural(totalOf(brief), `${brief.purpose === "test" ? "held-out" : brief.purpose} case`)}.`,
        isProgress: true,
      });
    const answer = await this.#ask(brief, async (call) => {
      // A copy, since the drafter may be a user's own code.
      const drafts = await this.drafter.draft(structuredClone(brief), call);
      const cases = drafts.map(({ query, shouldTrigger, expectedSkill = null }) => ({
        query,
        shouldTrigger,
        expectedSkill,
      }));
      return { cases, labels: null };
    });
    return answer?.cases;
  }

  /** Wrong labels hide more real gains than anything else does, so a draft whose two labels differ is dropped. */
  async #confirmLabels(brief: DraftBrief, drafts: Draft[]): Promise<Draft[] | null> {
    const { relabel } = this.drafter;
    if (!relabel) return drafts;
    const { name, body, siblings } = brief;
    const unread = drafts.map(({ query }) => query).filter((query) => !this.#labels.has(query));
    if (unread.length > 0) {
      const answer = await this.#ask(brief, async (call) => {
        const read = await relabel({ name, body, siblings }, unread, call);
        return {
          cases: null,
          labels: unread.map((query, index) => ({ query, shouldTrigger: read[index] ?? null })),
        };
      });
      if (!answer?.labels) return null;
      for (const { query, shouldTrigger } of answer.labels) this.#labels.set(query, shouldTrigger);
    }
    const confirmed = drafts.filter(({ query, shouldTrigger }) => this.#labels.get(query) === shouldTrigger);
    this.filter.dropped.disputed += drafts.length - confirmed.length;
    return confirmed;
  }

  async #ask({ purpose }: DraftBrief, attempt: (call: Call) => Promise<Answer>): Promise<Answer | null> {
    const run = this.#run;
    for (let tried = 0; tried < this.#attempts && !run.stopped; tried++) {
      const answer = await run.executor.call({
        counter: "proposerCalls",
        seconds: TIMEOUT_SECONDS,
        retries: "none",
        attempt,
        onEnd: (ended, value) => {
          if (isFailure(ended)) this.lastError = ended.error;
          run.emit({
            type: "draft",
            draft: { skill: this.#skill, purpose, cases: null, labels: null, ...value, ...ended },
          });
        },
      });
      if (answer) return answer;
    }
    return null;
  }
}
