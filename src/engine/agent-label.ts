import type { Agent } from "../core/ports.js";

/**
 * Names the agent of a run that asks it for no trigger trial: one that scores recorded trials, drafts
 * cases, or makes a check's own calls. `trialUsd` is null if the price of those calls is unknown.
 */
export function agentLabel(
  { name, model }: Pick<Agent, "name" | "model">,
  { paid = false, trialUsd = 0 }: { paid?: boolean; trialUsd?: number | null } = {},
): Agent {
  return {
    name,
    model,
    paid,
    rehearsal: false,
    stopsAtTarget: false,
    fingerprint: "",
    priceOfTrial: () => trialUsd,
    trial: () => () => Promise.reject(new Error("this run has no trigger trials")),
  };
}
