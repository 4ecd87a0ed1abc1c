import fc from "fast-check";
import { expect, test } from "vitest";
import { MessageStream } from "#src/agents/anthropic/message-stream.js";
import { Completion } from "#src/agents/openai/completion.js";
import { writesFile } from "#src/agents/shell/commands.js";
import { TrialProgress } from "#src/agents/trial/progress.js";

const WRITES = [
  "cat > a.md <<END\nx\nEND",
  "echo 'x' >> \"my notes.txt\" && ls",
  "ls | tee -a list.txt",
  "sed -i.bak s/a/b/ a.txt",
  "cd src; perl -pi -e s/a/b/ a.txt",
  "/bin/bash -lc 'printf x > a'",
];
const LOOKS = [
  "ls -la 2>/dev/null || true",
  "which pdftk > /dev/null 2>&1 && echo yes",
  "grep -rn '=> x' . 2> errors.log",
  'echo "a > b" >&2',
  "python3 - <<END\nprint(1 > 0 )\nEND",
  "sed -n 1,5p a | tee /dev/stderr",
];

test.each(WRITES)("%j writes a file", (line) => {
  expect(writesFile(line, true)).toBe(true);
});

test.each(LOOKS)("%j does not, nor does any start of it", (line) => {
  const starts = [...line].map((_, length) => line.slice(0, length));
  expect([writesFile(line, true), starts.filter((start) => writesFile(start, false))]).toEqual([false, []]);
});

const part = fc.oneof(
  fc.record({ text: fc.constantFrom(1, 999, 1000, 1999, 2000).map((length) => "🥖".repeat(length)) }),
  fc.record({
    tool: fc.constant("Bash"),
    input: fc.record({ command: fc.constantFrom(...WRITES, ...LOOKS) }),
  }),
  fc.record({
    tool: fc.constant("Skill"),
    input: fc.record({ skill: fc.constantFrom("baking", "baking-soda") }),
  }),
  fc.constant({ tool: "Write", input: { file_path: "a" } }),
);
const piecesOf = (text, size) => text.match(new RegExp(`.{1,${size}}`, "gsu"));

const STREAMS = {
  Messages(parts, size) {
    const stream = new MessageStream();
    return parts
      .flatMap(({ text, tool, input }, index) => [
        {
          type: "content_block_start",
          index,
          content_block: tool ? { type: "tool_use", id: `${index}`, name: tool } : { type: "text", text: "" },
        },
        ...piecesOf(text ?? JSON.stringify(input), size).map((piece) => ({
          type: "content_block_delta",
          index,
          delta: tool ? { partial_json: piece } : { text: piece },
        })),
        { type: "content_block_stop", index },
      ])
      .flatMap((event) => stream.add(event));
  },
  "Chat Completions"(parts, size) {
    const completion = new Completion();
    return parts
      .flatMap(({ text, tool, input }, index) =>
        tool
          ? [
              { name: tool },
              ...piecesOf(JSON.stringify(input), size).map((piece) => ({ arguments: piece })),
            ].map((called) => ({ tool_calls: [{ index, function: called }] }))
          : piecesOf(`${text}`, size).map((content) => ({ content })),
      )
      .flatMap((delta) => completion.add({ choices: [{ delta }] }));
  },
};

/** The rule, on whole parts. */
function endingOf(parts) {
  let characters = 0;
  for (const { text = "", tool, input } of parts) {
    characters += [...text].length;
    if (input?.skill === "baking") return "load";
    if (characters >= 2000 || tool === "Write" || WRITES.includes(input?.command)) return "started-work";
  }
  return "answer";
}

test.each(Object.keys(STREAMS))("how a reply of %s is cut into pieces does not change its ending", (api) => {
  fc.assert(
    fc.property(fc.array(part, { maxLength: 5 }), fc.constantFrom(1, 2, 3, 7, 50, 5000), (parts, size) => {
      const progress = new TrialProgress(["baking"]);
      for (const event of STREAMS[api](parts, size))
        progress.record(event, event.isWhole && event.input.skill ? [event.input.skill] : []);
      expect(progress.result("answer").endedBy).toBe(endingOf(parts));
    }),
  );
});

test("thinking between tags is told apart wherever the pieces end", () => {
  for (let size = 1; size < 12; size++) {
    const events = STREAMS["Chat Completions"]([{ text: "\n<think>a </thin b</think>So <think>" }], size);
    expect(events.flatMap(({ type, text }) => (type === "text" ? text : [])).join("")).toBe("So <think>");
  }
});
