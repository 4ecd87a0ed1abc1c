// Codex's events do not tell where a turn ends, and one turn may run many commands. Its transcript does.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { jsonIn, textsIn } from "../answer.js";
import type { Signal } from "../harness/adapter.js";

const record = z.object({ payload: z.object({ type: z.string(), output: z.unknown().optional() }) });

/** Gives a function that reads what has been added to the one transcript under `folder`. */
export function followTranscript(folder: string): () => Signal[] {
  let path: string | undefined;
  let offset = 0;
  let calledTool = false;
  const signalsOf = (line: string): Signal[] => {
    const { type = "", output } = record.safeParse(jsonIn(line)).data?.payload ?? {};
    if (type.endsWith("_call_output")) {
      calledTool = true;
      return [{ type: "tool-output", text: textsIn(output).join("\n") }];
    }
    if (type !== "token_count" || !calledTool) return [];
    calledTool = false;
    return [{ type: "turn" }];
  };
  return () => {
    if (!path && existsSync(folder)) {
      const name = readdirSync(folder, { recursive: true, encoding: "utf8" }).find((one) =>
        one.endsWith(".jsonl"),
      );
      path = name && join(folder, name);
    }
    if (!path || (statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= offset) return [];
    const added = readFileSync(path).subarray(offset);
    const whole = added.subarray(0, added.lastIndexOf("\n") + 1);
    offset += whole.length;
    return whole.toString().split("\n").flatMap(signalsOf);
  };
}
