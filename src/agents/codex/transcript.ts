// Codex's events do not tell where a turn ends, and one turn may run many commands. Its transcript does.
import { z } from "zod";
import { FatalAgentError } from "../../core/errors.js";
import { followLines } from "../../io/follow-lines.js";
import { stringsIn, tryParseJson } from "../../util/objects.js";
import type { AgentEvent } from "../harness/adapter.js";
import { asSentence, failureEvents } from "../harness/adapter-helpers.js";

/** Codex then prints no event for the command, and ends as if all were well. */
const NO_SANDBOX = /(?:^|"output":")((?:bwrap|sandbox-exec): [^\n\\]+)/m;

/** A simple read, such as `cat`, has already been counted as a load when it is refused. On Windows, every command may be refused. */
const REFUSED_READ = /SKILL\.md[^\n]{0,300}rejected: (?:blocked by policy|policy forbids)/i;

const record = z.object({
  type: z.string(),
  payload: z.object({
    type: z.string(),
    output: z.unknown().optional(),
    info: z
      .object({ total_token_usage: z.object({ total_tokens: z.number() }) })
      .nullish()
      .catch(null),
  }),
});

/** Gives a function that reads what has been added to the one transcript under `folder`. */
export function followTranscript(folder: string): () => AgentEvent[] {
  const newLines = followLines(folder, ".jsonl");
  let tokens = 0;
  let [calledTool, isTurnUnconfirmed] = [false, false];
  const eventsOf = (line: string): AgentEvent[] => {
    const { data } = record.safeParse(tryParseJson(line));
    const { type = "", output, info } = data?.payload ?? {};
    if (type.endsWith("_call_output")) {
      calledTool = true;
      return outputEvents(stringsIn(output).join("\n"));
    }
    if (isTurnUnconfirmed && data?.type === "response_item") {
      isTurnUnconfirmed = false;
      return [{ type: "turn" }];
    }
    if (type !== "token_count" || !calledTool) return [];
    // A reply that was cut off adds no tokens. Nor does any on some servers, so only a next reply can tell.
    const total = info?.total_token_usage.total_tokens ?? 0;
    [calledTool, isTurnUnconfirmed, tokens] = [false, total === tokens, total];
    return isTurnUnconfirmed ? [] : [{ type: "turn" }];
  };
  return () => newLines().flatMap(eventsOf);
}

function outputEvents(text: string): AgentEvent[] {
  const [refused] = REFUSED_READ.exec(text) ?? [];
  if (refused)
    return failureEvents(
      new Error(`Codex's policy did not let its model read a skill: ${asSentence(refused)}`),
    );
  const cause = NO_SANDBOX.exec(text)?.[1];
  if (!cause) return [{ type: "tool-output", text }];
  return failureEvents(
    new FatalAgentError(
      `Codex's sandbox did not start, so its model can read no skill: ${asSentence(cause)} Run triggerfit outside any other sandbox and, on Linux, allow user namespaces.`,
    ),
  );
}
