import { expect, test } from "vitest";
import { withProgram } from "../../support/programs.js";
import { endingsOf, testTrialEndings } from "../../support/trial-endings.js";

testTrialEndings(withProgram, {
  agents: ["claude", "codex", "copilot", "gemini", "opencode"],
  streaming: ["claude", "copilot"],
});

test("a time-out is not drawn again where the program may hide a long write", {
  timeout: 300_000,
}, async () => {
  const { endings, turns } = await endingsOf(withProgram, "gemini", { hidden: [{ hang: true }] }, [
    "--timeout",
    "30",
  ]);
  expect([endings, turns.length]).toEqual([{ hidden: "unscored" }, 1]);
});
