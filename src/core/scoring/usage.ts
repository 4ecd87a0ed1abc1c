import type { RunHeader, Usage } from "../schema/documents.js";

/** One unknown cost makes the sum unknown. */
export function totalUsage(usages: readonly Usage[]): Usage {
  const sum = (field: keyof Usage): number => usages.reduce((total, usage) => total + (usage[field] ?? 0), 0);
  return {
    trials: sum("trials"),
    cached: sum("cached"),
    errors: sum("errors"),
    proposerCalls: sum("proposerCalls"),
    costUsd: usages.some(({ costUsd }) => costUsd === null) ? null : Number(sum("costUsd").toFixed(8)),
  };
}

/** One unknown duration makes the sum unknown. */
export function totalDurationMs(runs: readonly Pick<RunHeader, "durationMs">[]): number | undefined {
  return runs.some(({ durationMs }) => durationMs === undefined)
    ? undefined
    : runs.reduce((total, { durationMs = 0 }) => total + durationMs, 0);
}
