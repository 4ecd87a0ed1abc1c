// What a run's drafts will cost, known before the first call.

import { type Drafter, totalOf } from "../../core/cases/drafts.js";
import type { Subject } from "../../core/cases/subject.js";
import type { DraftPlan } from "../../core/schema/plan.js";
import { sum } from "../../core/scoring/metrics.js";
import { BATCH } from "../../core/stats/points.js";
import { blindSkillOf } from "./blind-skill.js";

/** One skill's drafts. Each number is a run of cases that is asked for apart from the others. */
export interface DraftNeed {
  subject: Subject;
  likely: readonly number[];
  most: readonly number[];
}

export interface PricedDrafts {
  drafter: Drafter;
  shown: Omit<DraftPlan, "trialsPerCase">;
  /** In dollars, or null if the drafter's price is unknown. */
  usd: Record<"likely" | "most", number> | null;
}

export function planDrafts(drafter: Drafter, needs: readonly DraftNeed[]): PricedDrafts {
  const { name, model, preferredCounts, relabel } = drafter;
  const perRequest = Math.max(totalOf(preferredCounts), totalOf(BATCH));
  const prices = needs.map(({ subject }) => drafter.priceOf(blindSkillOf(subject), preferredCounts));
  const [likely, most] = (["likely", "most"] as const).map((estimate) => {
    const requests = needs.map((need) => sum(need[estimate].map((cases) => Math.ceil(cases / perRequest))));
    return {
      cases: sum(needs.flatMap((need) => need[estimate])),
      calls: sum(requests) * (relabel ? 2 : 1),
      usd: sum(requests.map((count, index) => count * (prices[index] ?? 0))),
    };
  }) as [Estimate, Estimate];
  return {
    drafter,
    shown: {
      drafter: { name, model },
      likelyCases: likely.cases,
      mostCases: most.cases,
      likelyCalls: likely.calls,
      mostCalls: most.calls,
    },
    usd: prices.includes(null) ? null : { likely: likely.usd, most: most.usd },
  };
}

type Estimate = Record<"cases" | "calls" | "usd", number>;
