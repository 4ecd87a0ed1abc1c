import type { LanguageModel } from "../../core/ports.js";
import { parseJsonAnswer } from "../json-answer.js";
import { priceOfTokens } from "../prices.js";
import type { Chat } from "./chat.js";

export function chatModel(chat: Chat): LanguageModel {
  const { price, redact } = chat.connection;
  return {
    priceOf: (input, output) => priceOfTokens(price, input, output),
    checkLogin: (call) => chat.ping(call),
    ask: async (question, call) =>
      parseJsonAnswer(redact(await chat.complete(question, call)), question.schema),
  };
}
