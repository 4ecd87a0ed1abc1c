import { byId, type Case } from "../../core/cases/case.js";
import { byRequest, representativeOf } from "../../core/cases/requests.js";
import { hasFired, isScored } from "../../core/scoring/outcomes.js";
import { type DiscordantCase, firingRate } from "../../core/stats/fresh-trials.js";
import type { Run } from "../run.js";
import type { Arm } from "./arm.js";
import { pairingKey } from "./runner.js";

export interface ArmPair {
  incumbent: Arm;
  candidate: Arm;
}

/** With a smaller share of the pairs scored, those that failed might have decided otherwise. */
const LEAST_SCORED = 0.9;

function riseIn({ incumbent, candidate }: DiscordantCase): number {
  return firingRate(candidate) - firingRate(incumbent);
}

/** The cases on which two descriptions differed, one for each request, for fresh trials to decide. */
export class PairedRetest {
  readonly cases: (DiscordantCase & { item: Case })[];
  readonly #run: Run;
  readonly #arms: ArmPair;
  #pairsRequested = 0;

  /** `differs` is given the candidate's firing rate less the incumbent's, and the case. */
  constructor(
    run: Run,
    arms: ArmPair,
    cases: readonly Case[],
    differs: (rise: number, item: Case) => boolean,
  ) {
    this.#run = run;
    this.#arms = arms;
    const discordantCaseOf = (item: Case): PairedRetest["cases"] => {
      const [[incumbent], [candidate]] = [arms.incumbent.resultsOn([item]), arms.candidate.resultsOn([item])];
      if (!incumbent || !candidate || !isScored(incumbent) || !isScored(candidate)) return [];
      const discordant = { item, incumbent, candidate, fresh: [] };
      return differs(riseIn(discordant), item) ? [discordant] : [];
    };
    this.cases = byRequest(cases.toSorted(byId))
      .flatMap((spellings) => representativeOf(spellings.flatMap(discordantCaseOf), riseIn) ?? [])
      .sort((a, b) => byId(a.item, b.item));
  }

  /**
   * Gives batches of fresh trials for as long as `wantsMore` says so, and at least one.
   * False if errors took a whole case or over a tenth of the pairs.
   */
  async runBatches(
    stage: string,
    { pairs, batches }: { pairs: number; batches: number },
    wantsMore: () => boolean,
  ): Promise<boolean> {
    // A deterministic agent would only repeat itself.
    if (this.#run.agent.rehearsal) return true;
    for (let batch = 0; batch < batches && (batch === 0 || wantsMore()); batch++) {
      await this.#addPairs(stage, pairs);
      const scored = this.cases.flatMap(({ fresh }) => fresh).length;
      const lostACase = this.cases.some(({ fresh }) => fresh.length === 0);
      if (this.#run.stopped || lostACase || scored < LEAST_SCORED * this.#pairsRequested) return false;
    }
    return true;
  }

  async #addPairs(stage: string, pairs: number): Promise<void> {
    const { trials } = this.#run;
    const { incumbent, candidate } = this.#arms;
    const slots = Array.from({ length: pairs }, () => this.cases).flat();
    const specs = slots.flatMap(({ item }) => {
      const pair = [incumbent, candidate].map(({ listing, sharedWith }) => ({
        listing,
        sharedWith,
        item,
        run: trials.reserveIndexes(listing, item.query, 1),
      }));
      const pairing = pairingKey(pair);
      return pair.map((request) => ({ ...request, pairing }));
    });
    const results = await trials.runAll(stage, "confirm", specs);
    this.#pairsRequested += slots.length;
    for (const [index, { item, fresh }] of slots.entries()) {
      // A failed trial takes its partner out with it.
      const [first, second] = results.slice(2 * index, 2 * index + 2);
      const target = incumbent.targetOf(item);
      if (first && second)
        fresh.push({ incumbent: hasFired(target, first.loaded), candidate: hasFired(target, second.loaded) });
    }
  }
}
