import fc from "fast-check";
import { expect, test } from "vitest";
import { claudeReader } from "#src/agents/claude/reader.js";
import { codexReader } from "#src/agents/codex/reader.js";
import { copilotReader } from "#src/agents/copilot/reader.js";
import { geminiReader } from "#src/agents/gemini/reader.js";
import { opencodeReader } from "#src/agents/opencode/reader.js";

test.each([claudeReader, codexReader, copilotReader, geminiReader, opencodeReader])(
  "%o finds no load in events of another shape",
  (reader) => {
    const types = [
      "system",
      "assistant",
      "user",
      "stream_event",
      "result",
      "item.started",
      "tool_use",
      "error",
      "text",
      "session.skills_loaded",
    ];
    const fields = Object.fromEntries(
      ["message", "event", "item", "part", "error", "parameters", "data"].map((name) => [
        name,
        fc.jsonValue(),
      ]),
    );
    fc.assert(
      fc.property(
        fc.oneof(fc.jsonValue(), fc.record({ type: fc.constantFrom(...types), ...fields })),
        (event) => {
          expect(
            reader("query", reader === codexReader ? "" : { root: "", skills: [] })
              .event(event)
              .filter(({ type }) => type === "skill" || type === "end"),
          ).toEqual([]);
        },
      ),
    );
  },
);
