import { z } from "zod";
import type { Call, LanguageModel, Standing } from "../../core/ports.js";
import { answerIn, PING } from "../answer.js";
import { CHARACTERS_A_TOKEN, priceOfTokens } from "../prices.js";
import { Account } from "./account.js";
import type { Signal } from "./adapter.js";
import type { Harness } from "./harness.js";
import { inspect, type Terms } from "./inspection.js";

/** An agent's program as a writer, on the login that it has. */
export async function programModel(
  harness: Harness,
  costOptions: Terms,
  signal: AbortSignal,
): Promise<{ model: string | null; standing: Standing; writer: LanguageModel }> {
  const { standing, model, tariff: pricing } = await inspect(harness, [], costOptions, signal);
  const costGuard = new Account(pricing);

  const complete = async (system: string, prompt: string, call: Call): Promise<string> => {
    const inputTokens = (system.length + prompt.length) / CHARACTERS_A_TOKEN;
    const cost = await costGuard.reserve(call, { inputTokens, turns: harness.setting.maxTurns });
    const done = new AbortController();
    let [text, turns] = ["", 0];
    let outcome: "ended" | Error | null = null;
    const onEvent = (event: Signal): void => {
      cost.record(event);
      if (event.type === "text") text += event.text;
      if (event.type === "turn") [text, turns] = ["", turns + 1];
      if (event.type === "end") outcome ??= "ended";
      if (event.type === "failure") outcome ??= event.error;
      if (turns >= harness.setting.maxTurns)
        outcome ??= new Error("the model went on calling tools, and gave no answer");
      if (outcome) done.abort();
    };
    try {
      const overrides = { system, model: model ?? undefined };
      const query = harness.adapter.question(system, prompt);
      const exit = await harness.session(overrides, query, onEvent, [call.signal, done.signal]);
      call.signal.throwIfAborted();
      if (outcome === "ended") return harness.setting.redact(text);
      throw outcome ?? harness.earlyEnd(exit);
    } finally {
      cost.settle(text.trim() !== "" || turns > 0);
    }
  };

  const writer: LanguageModel = {
    priceOf: (input, output) => priceOfTokens(pricing.price, input, output),
    checkLogin: async (call) => void (await complete("Answer in one word.", PING.text, call)),
    async ask({ system, prompt, schema }, call) {
      const form = `Answer with one JSON object and nothing else, and use no tool. Its schema: ${JSON.stringify(z.toJSONSchema(schema))}`;
      return answerIn(await complete(system, `${prompt}\n\n${form}`, call), schema);
    },
  };
  return { model, standing, writer };
}
