import { expect, test } from "vitest";
import { copilotAdapter } from "#src/agents/copilot/adapter.js";
import { requestError } from "#src/agents/copilot/errors.js";
import { copilotReader } from "#src/agents/copilot/reader.js";
import { BusyError, FatalAgentError, TransientError, UsageLimitError } from "#src/core/errors.js";
import { readSettings } from "#src/files/installed/settings.js";
import { project } from "../../support/project.js";

const OWN = { COPILOT_PROVIDER_BASE_URL: "http://localhost:8080/v1" };
const SAVED = { ".copilot/config.json": { lastLoggedInUser: { login: "octo" } } };
const PROVIDERS = {
  ".copilot/providers.json": {
    providers: [{ name: "own", apiKey: "a-saved-key" }],
    models: [{ id: "m", provider: "own" }],
  },
};
const adapterOf = (env, files) => copilotAdapter({ env, home: project(files).dir, settings: readSettings });

test.each([
  [{}, {}, /not logged in\. Run "copilot login"/],
  [{}, PROVIDERS, /not logged in.*--model own\/m/],
  [OWN, SAVED, /needs a model's name/],
  [{ ...OWN, COPILOT_MODEL: "m" }, SAVED, /^no key, at localhost:8080$/],
  [{ ...OWN, COPILOT_MODEL: "m", OPENAI_API_KEY: "k" }, {}, /^no key/],
  [{ COPILOT_MODEL: "own/m" }, { ...SAVED, ...PROVIDERS }, /^the provider own$/],
  [{ GITHUB_TOKEN: "a", COPILOT_GITHUB_TOKEN: "b" }, SAVED, /token in COPILOT_GITHUB_TOKEN$/],
  [{ GITHUB_TOKEN: "ghu_a", CODESPACES: "true" }, SAVED, /account octo$/],
  [{}, { ".config/gh/hosts.yml": "" }, /account that gh is logged in to$/],
])("who is billed with %j and %j is known without starting the program", async (env, files, said) => {
  const { billing, problem } = await adapterOf(env, files).login(null);
  expect(billing ?? problem).toMatch(said);
});

test("a saved key is known as a secret, and a new key does not void the cache", () => {
  expect(adapterOf({}, PROVIDERS).secrets).toEqual(["a-saved-key"]);
  const inherited = (more) => adapterOf({ ...OWN, ...more }).inheritedSettings;
  expect(inherited({ COPILOT_PROVIDER_API_KEY: "new" })).toEqual(inherited());
  expect(inherited({ COPILOT_PROVIDER_WIRE_MODEL: "other" })).not.toEqual(inherited());
});

test.each([
  ['{"code":"user_weekly_rate_limited"}', 429, false, UsageLimitError],
  ['{"code":"user_model_rate_limited"}', 429, false, BusyError],
  ["Bad credentials", 401, false, FatalAgentError],
  ["client error (Connect): tcp connect error", undefined, true, TransientError],
])("%s is sorted by what to do about it", (text, status, isTransport, kind) => {
  expect(requestError(text, status, isTransport)).toBeInstanceOf(kind);
});

test("a reply that its log does not have is not scored", () => {
  const reader = copilotReader("q", { root: project().dir });
  const events = [
    { type: "assistant.message_delta", data: { deltaContent: "Done." } },
    { type: "model.call_finished", data: { turnId: "0", outcome: "success" } },
    { type: "assistant.turn_end", data: {} },
    { type: "result", exitCode: 0 },
  ].flatMap(reader.event);
  expect(events.filter(({ type }) => type !== "text")).toEqual([
    { type: "failure", error: expect.any(FatalAgentError) },
  ]);
});
