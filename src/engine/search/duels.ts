import { byId, type Case } from "../../core/cases.js";
import { type Duel, firingRate } from "../../core/confirmation.js";
import { isScored } from "../../core/outcomes.js";
import { byRequest, representativeOf } from "../../core/requests.js";
import type { Arm } from "../arm.js";
import type { Run } from "../run.js";
import { rivalsKey } from "../trial-runner.js";

export interface Rivals {
  incumbent: Arm;
  candidate: Arm;
}

/** With a smaller share of the pairs scored, those that failed might have decided otherwise. */
const LEAST_SCORED = 0.9;

function riseIn({ incumbent, candidate }: Duel): number {
  return firingRate(candidate) - firingRate(incumbent);
}

/** The cases on which two descriptions differed, one for each request, for fresh trials to decide. */
export class Duels {
  readonly all: (Duel & { item: Case })[];
  readonly #run: Run;
  readonly #rivals: Rivals;
  #pairsOrdered = 0;

  /** `differs` is given the candidate's firing rate less the incumbent's, and the case. */
  constructor(
    run: Run,
    rivals: Rivals,
    cases: readonly Case[],
    differs: (rise: number, item: Case) => boolean,
  ) {
    this.#run = run;
    this.#rivals = rivals;
    const duelOn = (item: Case): Duels["all"] => {
      const [[incumbent], [candidate]] = [rivals.incumbent.on([item]), rivals.candidate.on([item])];
      if (!incumbent || !candidate || !isScored(incumbent) || !isScored(candidate)) return [];
      const duel = { item, incumbent, candidate, fresh: [] };
      return differs(riseIn(duel), item) ? [duel] : [];
    };
    this.all = byRequest(cases.toSorted(byId))
      .flatMap((spellings) => representativeOf(spellings.flatMap(duelOn), riseIn) ?? [])
      .sort((a, b) => byId(a.item, b.item));
  }

  /**
   * Gives batches of fresh trials for as long as `wantsMore` says so, and at least one.
   * False if errors took a whole case or over a tenth of the pairs.
   */
  async fight(
    stage: string,
    { pairs, batches }: { pairs: number; batches: number },
    wantsMore: () => boolean,
  ): Promise<boolean> {
    // A deterministic agent would only repeat itself.
    if (this.#run.agent.rehearsal) return true;
    for (let batch = 0; batch < batches && (batch === 0 || wantsMore()); batch++) {
      await this.#addPairs(stage, pairs);
      const scored = this.all.flatMap(({ fresh }) => fresh).length;
      const lostACase = this.all.some(({ fresh }) => fresh.length === 0);
      if (this.#run.stopped || lostACase || scored < LEAST_SCORED * this.#pairsOrdered) return false;
    }
    return true;
  }

  async #addPairs(stage: string, pairs: number): Promise<void> {
    const { trials } = this.#run;
    const { incumbent, candidate } = this.#rivals;
    const slots = Array.from({ length: pairs }, () => this.all).flat();
    const orders = slots.flatMap(({ item }) => {
      const pair = [incumbent, candidate].map(({ listing }) => ({
        listing,
        item,
        run: trials.claimRuns(listing, item.query, 1),
      }));
      const rivals = rivalsKey(pair);
      return pair.map((order) => ({ ...order, rivals }));
    });
    const results = await trials.runAll(stage, "confirm", orders);
    this.#pairsOrdered += slots.length;
    const { skill } = incumbent.listing;
    for (const [index, { fresh }] of slots.entries()) {
      // A failed trial takes its partner out with it.
      const [first, second] = results.slice(2 * index, 2 * index + 2);
      if (first && second)
        fresh.push({ incumbent: first.loaded.includes(skill), candidate: second.loaded.includes(skill) });
    }
  }
}
