import { byId, type Case } from "../core/cases.js";
import type { CaseResult } from "../core/documents.js";
import { trialsToSettle } from "../core/early-stopping.js";
import { caseResult } from "../core/outcomes.js";
import type { OfferedSkill } from "../core/ports.js";
import type { Purpose } from "../core/records.js";
import type { Trial } from "../core/trial.js";
import type { Run } from "./run.js";
import { type Listing, listingOf, rivalsKey } from "./trial-runner.js";

/** `all`: k trials. `settled`: until the outcome is certain. `glance`: one, and `settled` if that one is wrong. */
export type Depth = "all" | "settled" | "glance";

interface Cell {
  firstRun: number;
  trials: Trial[];
  /** Taken as right on the word of one trial. */
  glanced: boolean;
  /** Kept until the case is measured again. */
  result?: CaseResult | undefined;
}

/** One description, and the trials that it has had. */
export class Arm {
  readonly listing: Listing;
  readonly #run: Run;
  readonly #cells = new Map<string, Cell>();

  constructor(run: Run, skill: OfferedSkill, siblings: readonly OfferedSkill[]) {
    this.#run = run;
    this.listing = listingOf(skill, siblings);
  }

  get description(): string {
    return this.listing.description;
  }

  /** A case that it has not met is unscored. */
  on(cases: readonly Case[]): CaseResult[] {
    const { runs, threshold } = this.#run.settings;
    return cases.map((item) => {
      const cell: Partial<Cell> = this.#cells.get(item.id) ?? {};
      const padded = (): Trial[] =>
        Array.from({ length: cell.glanced ? 1 : runs }, (_, index) => cell.trials?.[index] ?? null);
      cell.result ??= caseResult(item, this.listing.skill, padded(), threshold);
      return cell.result;
    });
  }

  onMet(cases: readonly Case[]): CaseResult[] {
    return this.on(cases.filter(({ id }) => this.#cells.has(id)));
  }

  /**
   * Gives the arms trials on the cases. Which trials are run depends on their results alone,
   * never on timing, so a run goes the same way at any concurrency and when it is resumed.
   */
  static async measure(
    run: Run,
    arms: readonly Arm[],
    cases: readonly Case[],
    { stage, depth, purpose = "measure" }: { stage: string; depth: Depth; purpose?: Purpose },
  ): Promise<void> {
    const slots = cases.toSorted(byId).flatMap((item) => {
      const row = arms.map((arm) => ({ arm, item, cell: arm.#cellOf(item) }));
      const rivals = rivalsKey(row.map(({ arm, cell }) => ({ listing: arm.listing, run: cell.firstRun })));
      return row.map((slot) => ({ ...slot, rivals }));
    });
    for (;;) {
      const wanted = slots.map((slot) => ({ ...slot, more: slot.arm.#wanted(slot.item, slot.cell, depth) }));
      // Descriptions take turns, so that an outage or a drift in the agent hits all of them alike.
      const orders = Array.from({ length: run.settings.runs }, (_, repeat) =>
        wanted
          .filter(({ more }) => repeat < more)
          .map(({ arm, item, cell, rivals }) => ({
            rivals,
            listing: arm.listing,
            item,
            cell,
            run: cell.firstRun + cell.trials.length + repeat,
          })),
      ).flat();
      if (orders.length === 0) break;
      const trials = await run.trials.runAll(stage, purpose, orders);
      for (const [index, { cell }] of orders.entries()) cell.trials.push(trials[index] ?? null);
    }
    for (const { cell } of slots) cell.result = undefined;
  }

  #cellOf({ id, query }: Case): Cell {
    const cell = this.#cells.get(id) ?? {
      firstRun: this.#run.trials.claimRuns(this.listing, query, this.#run.settings.runs),
      trials: [],
      glanced: false,
    };
    this.#cells.set(id, cell);
    return cell;
  }

  #wanted({ shouldTrigger }: Case, cell: Cell, depth: Depth): number {
    const { settings } = this.#run;
    const { trials } = cell;
    if (depth === "all" || settings.exhaustive) return settings.runs - trials.length;
    if (depth === "glance" && trials.length === 0) return 1;
    cell.glanced =
      depth === "glance" &&
      trials.length === 1 &&
      trials[0]?.loaded.includes(this.listing.skill) === shouldTrigger;
    return cell.glanced ? 0 : trialsToSettle(trials, this.listing.skill, settings);
  }
}
