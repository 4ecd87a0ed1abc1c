// What the programs print in rare cases. The events have the shapes that the pinned versions gave them.
import { describe, expect, test } from "vitest";
import { claudeAdapter } from "#src/agents/claude/adapter.js";
import { namesOf } from "#src/agents/claude/names.js";
import { claudeReader } from "#src/agents/claude/reader.js";
import { codexReader } from "#src/agents/codex/reader.js";
import { geminiReader } from "#src/agents/gemini/reader.js";
import { SessionCostGuard } from "#src/agents/harness/cost-guard.js";
import { attemptTrial } from "#src/agents/harness/trial.js";
import { opencodeAdapter } from "#src/agents/opencode/adapter.js";
import { BusyError, FatalAgentError } from "#src/core/errors.js";
import { project } from "../../support/project.js";

const NEW_USER = { env: {}, home: "home", settings: () => ({}) };
const STAGE = { root: "root", model: "a/b", server: null };

const staged = (name, folder = name, plugin = null) => ({ name, source: { folder, plugin, text: "" } });

/** A trial for baking in which the program prints `events`. Gives the loads, or the error's message. */
function trialOf(reader, events, { query = "taps", skills = [staged("baking")], namesOf } = {}) {
  const harness = {
    adapter: { namesOf: namesOf ?? (({ name }) => [name]), tools: {}, placeOf: () => "" },
    options: { maxTurns: 4, textOf: () => "" },
    earlyEnd: () => new Error("no result"),
    async session(_, __, onSignal) {
      const { event } = reader(query, { skills });
      for (const signal of events.flatMap(event)) onSignal(signal);
    },
  };
  const call = {
    signal: new AbortController().signal,
    reserve: async () => ({ settle() {} }),
    handleTimeout() {},
  };
  const trial = { query, skills, targets: ["baking"], others: [] };
  return attemptTrial(harness, new SessionCostGuard({ price: null }), trial, call).then(
    ({ loaded }) => loaded,
    ({ message }) => message,
  );
}

describe("claude", () => {
  const model = "claude-opus-5-6";
  const init = (...commands) => ({ type: "system", subtype: "init", model, slash_commands: commands });
  const streamed = (event) => ({ type: "stream_event", event });
  const start = (id) => streamed({ type: "message_start", message: { id, model, content: [] } });
  const block = (id, content) => ({ type: "assistant", message: { id, model, content: [content] } });
  const stop = (reason, usage) => streamed({ type: "message_delta", delta: { stop_reason: reason }, usage });
  const text = { type: "text", text: "Done." };
  const reply = [start("a"), block("a", text), stop("end_turn", {})];
  const result = (modelUsage) => ({ type: "result", subtype: "success", is_error: false, modelUsage });

  test.each([
    [
      "a reply that is resumed after a lost connection",
      [start("z"), block("z", text), ...reply],
      "broke off",
    ],
    ["a cut-off reply with no usage", [start("z"), stop("max_tokens"), ...reply], "max_tokens"],
    ["a swap within a reply", reply.toSpliced(1, 0, block("a", { type: "fallback" })), "another model"],
  ])("%s is not scored", async (_, events, cause) => {
    expect(await trialOf(claudeReader, [init(), ...events])).toContain(cause);
  });

  test("a refused subagent may not go on with another model", () => {
    const { env } = claudeAdapter(NEW_USER).launch({ ...STAGE, skills: [] });
    expect(env.CLAUDE_CODE_NO_MODEL_FALLBACK).toBe("1");
  });

  test.each([
    ["/baking rye", staged("baking", "oven"), "oven", ["baking"]],
    ["/baking rye", staged("baking", "oven", "home"), "home:oven", ["baking"]],
    ["/home:baking rye", staged("baking", "oven", "home"), "home:oven", ["baking"]],
    ["/oven rye", staged("baking", "oven", "home"), "home:oven", []],
    [" /baking rye", staged("baking"), "baking", []],
  ])("%j (%#)", async (query, skill, command, loads) => {
    const setUp = { query, skills: [skill], namesOf };
    expect(await trialOf(claudeReader, [init(command), ...reply], setUp)).toEqual(loads);
  });

  test("a command of its own is not scored, and a skill that it runs apart is", async () => {
    const commands = init("clear", "soups");
    const skills = [staged("baking"), staged("soups")];
    const outcome = (query, used) => trialOf(claudeReader, [commands, result(used)], { query, skills });
    expect(await outcome("/clear the table", {})).toContain("a command of its own");
    expect(await outcome("/soups now", { [model]: {} })).toEqual(["soups"]);
  });
});

describe("codex", () => {
  const reader = (query) => codexReader(query, "nowhere");
  const item = (fields) => ({ type: "item.completed", item: fields });
  const turn = (...items) => [{ type: "turn.started" }, ...items.map(item), { type: "turn.completed" }];
  const done = { type: "agent_message", text: "Done." };
  const rerouted = (to) => ({
    type: "error",
    message: `model rerouted: gpt-6 -> ${to} (HighRiskCyberActivity)`,
  });

  test.each([
    ["taps", turn(rerouted("gpt-5.2"), done), "gpt-5.2 answered in place of gpt-6"],
    ["taps", turn(rerouted("gpt-6-mini"), done), "gpt-6-mini answered in place of gpt-6"],
    ["taps", turn(rerouted("gpt-6-2026-01-01"), done), []],
    ["it costs $5", turn(), "the model's reply was empty"],
    ["$home:soups now", turn(done), ["home:soups"]],
    ["$baking: now", turn(done), []],
  ])("%s (%#)", async (query, events, outcome) => {
    const skills = [staged("baking"), staged("home:soups")];
    expect(await trialOf(reader, events, { query, skills })).toEqual(outcome);
  });

  test("two replies are counted apart, also where its output comes before its log", async () => {
    const said = { type: "agent_message", text: "a".repeat(1999) };
    const ran = (command) => ({ type: "command_execution", command });
    const events = turn(said, ran("ls"), said, ran("cat .agents/skills/baking/SKILL.md"));
    expect(await trialOf(reader, events)).toEqual(["baking"]);
  });

  test("a filtered reply is not blamed on the network", async () => {
    const message =
      "stream disconnected before completion: Incomplete response returned, reason: content_filter";
    expect(await trialOf(reader, [{ type: "turn.failed", error: { message } }])).toBe(
      `Codex said: ${message}.`,
    );
  });

  test("a rate limit within a stream is waited for", () => {
    const message = "rate limit exceeded: Please try again in 1s.";
    const [{ error }] = reader("").event({ type: "turn.failed", error: { message } });
    expect(error).toBeInstanceOf(BusyError);
  });

  const record = (type, payload) => `${JSON.stringify({ type, payload })}\n`;
  const call = record("response_item", { type: "custom_tool_call" });
  const ran = (text, total) =>
    call +
    record("response_item", { type: "custom_tool_call_output", output: [{ type: "input_text", text }] }) +
    record("event_msg", {
      type: "token_count",
      info: total ? { total_token_usage: { total_tokens: total } } : null,
    });
  const polled = (transcript) =>
    codexReader("", project({ "sessions/a.jsonl": transcript }).path("sessions")).poll();

  test("a sandbox that cannot start stops the run", () => {
    const [{ error }] = polled(ran("bwrap: setting up uid map: Permission denied\n", 1100));
    expect(error).toBeInstanceOf(FatalAgentError);
    expect(error.message).toMatch(/sandbox.*uid map/);
  });

  test.each([
    ["two whole replies", ran("", 1100) + ran("", 2200), 2],
    ["a reply that was cut off after its call", ran("", 1100) + ran("", 1100), 1],
    ["a server that tells no usage", ran("") + ran("") + call, 2],
  ])("counts the turns of %s", (_, transcript, turns) => {
    expect(polled(transcript).filter(({ type }) => type === "turn")).toHaveLength(turns);
  });
});

describe("gemini", () => {
  const said = { type: "message", role: "assistant", content: "Done." };
  const used = [
    { type: "tool_use", tool_id: "a", tool_name: "list_directory", parameters: {} },
    { type: "tool_result", tool_id: "a" },
  ];
  const loop = { type: "error", severity: "warning", message: "Loop detected, stopping execution" };

  test.each([
    ["an answer after a tool", [...used, said], []],
    ["a blocked reply after a tool", [said, ...used], expect.stringContaining("empty or blocked")],
    ["a reply that it stopped", [said, loop], expect.stringContaining("Loop detected")],
  ])("%s", async (_, events, outcome) => {
    expect(await trialOf(geminiReader, [...events, { type: "result", status: "success" }])).toEqual(outcome);
  });
});

test("opencode writes no summary, which would pass for the model's last reply", () => {
  const { files } = opencodeAdapter(NEW_USER).launch(STAGE);
  expect(JSON.parse(files["home/config/opencode/opencode.json"]).compaction).toEqual({ auto: false });
});
