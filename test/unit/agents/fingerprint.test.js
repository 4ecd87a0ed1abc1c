import { expect, test } from "vitest";
import { anthropicChat } from "#src/agents/anthropic/chat.js";
import { chatAgent } from "#src/agents/chat/agent.js";

test("no trial that the first release cached for a model is reused", () => {
  const chat = anthropicChat({ model: "claude-sonnet-5-6", price: null, redact: String }, null);
  // A part of each cached trial's key, as that release had it for this agent.
  expect(chatAgent(chat, 4).fingerprint).not.toBe("a96fd744f37da84890f76f373f8c4632");
});
