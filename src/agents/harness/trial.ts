import type { Call } from "../../core/ports.js";
import type { TrialResult } from "../../core/trial.js";
import type { Account } from "./account.js";
import type { Signal, StagedSkill } from "./adapter.js";
import type { Harness } from "./harness.js";
import { Loads } from "./loads.js";

/** A reply's usage comes just after its last tool call. */
const WAIT_FOR_USAGE_MS = 500;

export interface Trial {
  query: string;
  skills: readonly StagedSkill[];
  targets: readonly string[];
  /** The model that the run is on, if that is known. */
  model: string | undefined;
  /** The names of the agent's own skills, and about how long its first request is. */
  others: readonly string[];
  inputTokens: number;
  /** Raised when an attempt finds that it held too little. */
  leastUsd: number;
}

/** Runs the program until every target has loaded, the turns are used up or the model has finished. */
export async function attemptTrial(
  harness: Harness,
  account: Account,
  trial: Trial,
  call: Call,
): Promise<TrialResult> {
  const { query, skills, targets, model } = trial;
  // With several, no one load is known to be the last.
  const target = skills.find(({ name }) => targets.every((wanted) => wanted === name)) ?? null;
  const { maxTurns } = harness.setting;
  const tab = await account.open(call, { ...trial, turns: maxTurns });
  const loads = new Loads(harness, skills, trial.others);
  const done = new AbortController();
  let outcome: "known" | Error | null = null;
  let answered = false;
  let turns = 0;
  const subagentRequests = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  const outcomeAfter = (signal: Signal): typeof outcome => {
    if (signal.type === "failure") return signal.error;
    loads.note(signal);
    if (targets.every((name) => loads.names.has(name))) return "known";
    if (signal.type === "end") return answered ? "known" : new Error("the model's reply was empty");
    // A query's "$5" is also told as a skill, with no word from the model.
    answered ||=
      signal.type === "skill" ? loads.names.size > 0 : signal.type !== "model" && signal.type !== "usage";
    if (signal.type === "turn" && ++turns >= maxTurns) return "known";
    // Subagents have as many turns again, which show only as usage.
    const bySubagent = signal.type === "usage" && signal.bySubagent;
    if (bySubagent && subagentRequests.add(signal.request).size > maxTurns) return "known";
    const asksAgain = signal.type === "turn" || bySubagent;
    if (!asksAgain || tab.allowsAnother()) return null;
    trial.leastUsd = tab.neededUsd();
    return new Error("the trial was ended, since its next request could pass the limit on cost");
  };
  const onSignal = (signal: Signal): void => {
    tab.note(signal);
    outcome ??= outcomeAfter(signal);
    if (outcome === "known" && tab.isOpen()) timer ??= setTimeout(() => done.abort(), WAIT_FOR_USAGE_MS);
    else if (outcome) done.abort();
  };

  try {
    const exit = await harness.session({ skills, target, model }, query, onSignal, [
      call.signal,
      done.signal,
    ]);
    call.signal.throwIfAborted();
    if (outcome === "known") return { loaded: [...loads.names] };
    throw outcome ?? harness.earlyEnd(exit);
  } finally {
    clearTimeout(timer);
    tab.settle(answered || outcome === "known");
  }
}
