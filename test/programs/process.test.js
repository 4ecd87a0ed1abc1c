import fc from "fast-check";
import { expect, test } from "vitest";
import { claudeReader } from "../../dist/agents/claude/reader.js";
import { codexReader } from "../../dist/agents/codex/reader.js";
import { geminiReader } from "../../dist/agents/gemini/reader.js";
import { opencodeReader } from "../../dist/agents/opencode/reader.js";
import { runProcess } from "../../dist/processes/run.js";
import { project } from "../support/project.js";

async function linesOf(script, input = "") {
  const { dir } = project();
  const lines = [];
  const start = { command: [process.execPath, "-e", script], cwd: dir, root: dir, env: {}, input };
  const exit = await runProcess(start, { onLine: (line) => lines.push(line), until: [] });
  return { lines, ...exit };
}

test("text goes in by standard input, and comes out whole though it is sent a byte at a time", async () => {
  const echo = `(async () => { for (const byte of fs.readFileSync(0)) { fs.writeSync(1, Buffer.of(byte)); await new Promise((go) => setTimeout(go, 2)); } })()`;
  expect((await linesOf(echo, '--面包 "🥖" %PATH%\nlast')).lines).toEqual(['--面包 "🥖" %PATH%', "last"]);
});

test("a program that prints one line without end is ended", async () => {
  const flood = `const more = () => process.stdout.write("x".repeat(1e6), more); more()`;
  expect(await linesOf(flood)).toMatchObject({ lines: [], status: "SIGKILL" });
});

test.each([claudeReader, codexReader, geminiReader, opencodeReader])(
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
    ];
    const fields = Object.fromEntries(
      ["message", "event", "item", "part", "error", "parameters"].map((name) => [name, fc.jsonValue()]),
    );
    fc.assert(
      fc.property(
        fc.oneof(fc.jsonValue(), fc.record({ type: fc.constantFrom(...types), ...fields })),
        (event) => {
          expect(
            reader("query", reader === codexReader ? "" : { skills: [] })
              .event(event)
              .filter(({ type }) => type === "skill" || type === "end"),
          ).toEqual([]);
        },
      ),
    );
  },
);
