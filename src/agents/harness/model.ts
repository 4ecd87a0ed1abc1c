import { z } from "zod";
import type { Call, LanguageModel, ProviderStatus } from "../../core/ports.js";
import { PING, parseJsonAnswer } from "../json-answer.js";
import { CHARACTERS_PER_TOKEN, priceOfTokens } from "../prices.js";
import type { AgentEvent } from "./adapter.js";
import { SessionCostGuard } from "./cost-guard.js";
import type { Harness } from "./harness.js";
import { type CostOptions, inspect } from "./inspection.js";

/** An agent's program as a language model, on the login that it has. */
export async function programModel(
  harness: Harness,
  costOptions: CostOptions,
  signal: AbortSignal,
): Promise<{ model: string | null; status: ProviderStatus; languageModel: LanguageModel }> {
  const { status, model, pricing } = await inspect(harness, [], costOptions, signal);
  const costGuard = new SessionCostGuard(pricing);

  const complete = async (system: string, prompt: string, call: Call): Promise<string> => {
    const inputTokens = (system.length + prompt.length) / CHARACTERS_PER_TOKEN;
    const cost = await costGuard.reserve(call, { inputTokens, turns: harness.options.maxTurns });
    const done = new AbortController();
    let [text, turns] = ["", 0];
    let outcome: "ended" | Error | null = null;
    const onEvent = (event: AgentEvent): void => {
      cost.record(event);
      if (event.type === "text") text += event.text;
      if (event.type === "turn") [text, turns] = ["", turns + 1];
      if (event.type === "end") outcome ??= "ended";
      if (event.type === "failure") outcome ??= event.error;
      if (turns >= harness.options.maxTurns)
        outcome ??= new Error("the model went on calling tools, and gave no answer");
      if (outcome) done.abort();
    };
    try {
      const overrides = { system, model: model ?? undefined };
      const query = harness.adapter.question(system, prompt);
      const exit = await harness.session(overrides, query, onEvent, [call.signal, done.signal]);
      call.signal.throwIfAborted();
      if (outcome === "ended") return harness.options.redact(text);
      throw outcome ?? harness.earlyEnd(exit);
    } finally {
      cost.settle(text.trim() !== "" || turns > 0);
    }
  };

  const languageModel: LanguageModel = {
    priceOf: (input, output) => priceOfTokens(pricing.price, input, output),
    checkLogin: async (call) => void (await complete("Answer in one word.", PING.text, call)),
    async ask({ system, prompt, schema }, call) {
      const form = `Answer with one JSON object and nothing else, and use no tool. Its schema: ${JSON.stringify(z.toJSONSchema(schema))}`;
      return parseJsonAnswer(await complete(system, `${prompt}\n\n${form}`, call), schema);
    },
  };
  return { model, status, languageModel };
}
