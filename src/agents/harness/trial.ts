import type { Call } from "../../core/ports.js";
import type { Ending, TrialResult } from "../../core/schema/trial.js";
import { createRedactor } from "../../util/secrets.js";
import { TrialProgress } from "../trial/progress.js";
import { isReplyEvent } from "../trial/reply.js";
import type { AgentEvent, AvailableCommands } from "./adapter.js";
import type { SessionCostGuard } from "./cost-guard.js";
import type { Harness } from "./harness.js";
import { LoadDetector } from "./load-detector.js";

/** It differs in each trial, and would only lengthen a trace. */
const PRIVATE_FOLDER = /(?<![^\s"'])[^\s"']*tf-work-\d+-\w{6}[\\/]project/g;

export interface ProgramTrial extends AvailableCommands {
  query: string;
  targets: readonly string[];
  /** The model that the run is on, if that is known. */
  model: string | undefined;
  /** About how long the agent's first request is. */
  inputTokens: number;
  /** Raised when an attempt finds that it reserved too little. */
  minimumUsd: number;
}

/** Runs the program until every target has loaded, or the model has started the work, finished or used up its turns. */
export async function attemptTrial(
  harness: Harness,
  costGuard: SessionCostGuard,
  trial: ProgramTrial,
  call: Call,
): Promise<TrialResult> {
  const { skills, targets, model } = trial;
  const { adapter, options } = harness;
  const input = adapter.inputFor?.(trial.query, trial) ?? trial.query;
  // With several targets, it is not known which load will end the trial.
  const target = skills.find(({ name }) => targets.every((wanted) => wanted === name)) ?? null;
  const cost = await costGuard.reserve(call, { ...trial, turns: options.maxTurns });
  const detector = new LoadDetector(harness, skills, trial.others);
  const progress = new TrialProgress(targets);
  const done = new AbortController();
  let outcome: Ending | Error | null = null;
  let answered = false;
  let turns = 0;
  const subagentRequests = new Set<string>();

  const outcomeAfter = (event: AgentEvent): typeof outcome => {
    if (event.type === "failure") return event.error;
    // A "skill" event is not enough: Codex's reader emits one for "$5" in a query, before the model has answered.
    answered ||= progress.loaded.size > 0 || isAnswer(event);
    if (event.type === "end") return answered ? "answer" : new Error("the model's reply was empty");
    if (event.type === "turn") progress.endTurn();
    if (event.type === "turn" && ++turns >= options.maxTurns) return "turn-limit";
    // Subagents have as many turns again, which show only as usage.
    const bySubagent = event.type === "usage" && event.bySubagent;
    if (bySubagent && subagentRequests.add(event.request).size > options.maxTurns) return "turn-limit";
    const asksAgain = event.type === "turn" || bySubagent;
    if (!asksAgain || cost.allowsAnother()) return null;
    trial.minimumUsd = cost.neededUsd();
    return new Error("the trial was ended, since its next request could pass the limit on cost");
  };
  const onEvent = (event: AgentEvent): void => {
    cost.record(event);
    if (outcome === null || progress.ending)
      progress.record(isReplyEvent(event) ? event : null, detector.loadsIn(event));
    outcome ??= progress.ending ?? outcomeAfter(event);
    if (typeof outcome === "string" && cost.isAwaitingUsage()) progress.stopSoon(done);
    else if (outcome) done.abort();
  };

  try {
    call.handleTimeout();
    const exit = await harness.session({ skills, target, model }, input, onEvent, [call.signal, done.signal]);
    const result =
      typeof outcome === "string"
        ? progress.result(outcome)
        : progress.resultAfter(outcome ?? call.signal.reason ?? harness.earlyEnd(exit));
    const redact = createRedactor(adapter.secrets ?? []);
    const trace = (result.trace ?? []).map(({ tool, text }) => ({
      tool,
      text: redact(text).replace(PRIVATE_FOLDER, "."),
    }));
    return { ...result, trace };
  } finally {
    // After a time-out the cost is unknown, so the whole reservation is kept.
    if (!call.signal.aborted) cost.settle(answered || typeof outcome === "string");
  }
}

function isAnswer(event: AgentEvent): boolean {
  return event.type === "text" ? event.text.trim() !== "" : event.type === "call" || event.type === "turn";
}
