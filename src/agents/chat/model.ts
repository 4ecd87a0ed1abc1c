import type { LanguageModel } from "../../core/ports.js";
import { answerIn } from "../answer.js";
import { priceOfTokens } from "../prices.js";
import type { Chat } from "./chat.js";

export function chatModel(chat: Chat): LanguageModel {
  const { price, redact } = chat.connection;
  return {
    priceOf: (input, output) => priceOfTokens(price, input, output),
    checkLogin: (call) => chat.ping(call),
    ask: async (question, call) => answerIn(redact(await chat.complete(question, call)), question.schema),
  };
}
