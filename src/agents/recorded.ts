import type { Agent } from "../core/ports.js";
import { OBSERVATIONS } from "../core/provider-names.js";

/** Stands for whatever made the trials that --observations reads. It is never asked for one. */
export function recordedAgent(model: string | null): Agent {
  return {
    name: OBSERVATIONS,
    model,
    rehearsal: false,
    paid: false,
    stopsAtTarget: false,
    fingerprint: "",
    priceOfTrial: () => 0,
    trial: () => () => Promise.reject(new Error("recorded trials cannot be added to")),
  };
}
