// Reads `codex exec --json`. It has no event for a load, and shows a text or a command only when that is whole.

import { z } from "zod";
import { UsageLimitError } from "../../core/errors.js";
import { CutOffError, refusalError, unreachableError } from "../failures.js";
import type { Reader, Signal } from "../harness/adapter.js";
import { asSentence, failure } from "../harness/adapter-parts.js";
import { wholeCall } from "../trial/reply.js";
import { followReplyLog, SHELL_TOOL } from "./reply-log.js";
import { followTranscript } from "./transcript.js";

export const LOGIN_CURE = 'Run "codex login" with cli_auth_credentials_store = "file", or set CODEX_API_KEY.';

/** It also says this when a server names the same model with its date. */
const REROUTED = /^model rerouted: (\S+) -> (?!\1-\d{4}-\d\d-\d\d )(\S+)/;

const item = z.object({
  id: z.string().default(""),
  type: z.string(),
  text: z.string().optional(),
  message: z.string().optional(),
  command: z.string().optional(),
  aggregated_output: z.string().optional(),
});
const line = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["item.started", "item.completed"]), item }),
  z.object({ type: z.enum(["turn.started", "turn.completed"]) }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

export function codexReader(query: string, sessions: string): Reader {
  const [transcript, log] = [followTranscript(sessions), followReplyLog()];
  // Each turn and text arrives twice: from the log, and from the output or transcript. Only the first is emitted.
  const counts = { turns: { log: 0, other: 0 }, characters: { log: 0, other: 0 } };
  let [loggedCommand, ranCommand] = [false, false];
  const once = (way: "log" | "other", signals: Signal[]): Signal[] =>
    signals.flatMap((signal): Signal[] => {
      loggedCommand ||= way === "log" && signal.type === "call" && signal.isWhole;
      if (signal.type === "call" && way === "other") {
        ranCommand = true;
        return [{ ...signal, isRepeated: loggedCommand }];
      }
      if (signal.type !== "turn" && signal.type !== "text") return [signal];
      const count = signal.type === "turn" ? counts.turns : counts.characters;
      const told = Math.max(count.log, count.other);
      count[way] += signal.type === "turn" ? 1 : signal.text.length;
      if (count[way] <= told) return [];
      if (signal.type === "turn") return [signal];
      // A text after a command is a new reply, though the log may not have said so yet.
      const start: Signal[] = way === "other" && ranCommand ? [{ type: "reply" }] : [];
      ranCommand = false;
      return [...start, { type: "text", text: signal.text.slice(told - count[way]) }];
    });
  return {
    poll: () => once("other", transcript()),
    errorLine: (text) => once("log", log(text)),
    event(given) {
      const { data } = line.safeParse(given);
      if (!data) return [];
      if ("item" in data) return once("other", signalsOf(data.item));
      if ("error" in data) return failure(explained(data.error.message.slice(0, 400)));
      if (data.type === "turn.completed") return [{ type: "end" }];
      // "$name" in a query loads that skill with no command.
      return [...query.matchAll(/\$([\w:-]+)/g)].map(([, name = ""]) => ({ type: "skill", name }));
    },
  };
}

function signalsOf({
  id,
  type,
  text = "",
  message = "",
  command,
  aggregated_output: output = "",
}: z.infer<typeof item>): Signal[] {
  if (type === "agent_message") return [{ type: "text", text }];
  const [, wanted, got] = REROUTED.exec(message) ?? [];
  if (got) return failure(new Error(`${got} answered in place of ${wanted}`));
  return command === undefined
    ? []
    : [wholeCall(id, SHELL_TOOL, { command }), { type: "tool-output", text: output }];
}

function explained(said: string): Error {
  const message = `Codex said: ${asSentence(said)}`;
  // An error within a stream has no status.
  const implied = /^rate limit/i.test(said) ? 429 : /high demand|at capacity/.test(said) ? 503 : null;
  const status = /status:? (\d{3})/.exec(said)?.[1] ?? implied;
  if (/reason: max_output_tokens/.test(said)) return new CutOffError(message);
  if (/usage limit|quota exceeded/i.test(said)) return new UsageLimitError(message);
  if (status) return refusalError({ status: Number(status), message, loginCure: LOGIN_CURE });
  return /connection failed|disconnected/i.test(said) && !/incomplete response/i.test(said)
    ? unreachableError("Codex's server", said)
    : new Error(message);
}
