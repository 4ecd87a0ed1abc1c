// Reads `codex exec --json`. It has no event for a load.

import { z } from "zod";
import { UsageLimitError } from "../../core/errors.js";
import { refusalError, unreachableError } from "../failures.js";
import type { Reader, Signal } from "../harness/adapter.js";
import { asSentence, failure, textSignals } from "../harness/adapter-parts.js";
import { followTranscript } from "./transcript.js";

export const LOGIN_CURE = 'Run "codex login" with cli_auth_credentials_store = "file", or set CODEX_API_KEY.';

/** It also says this when a server names the same model with its date. */
const REROUTED = /^model rerouted: (\S+) -> (?!\1-\d{4}-\d\d-\d\d )(\S+)/;

const item = z.object({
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
  return {
    poll: followTranscript(sessions),
    event(given) {
      const { data } = line.safeParse(given);
      if (!data) return [];
      if ("item" in data) return signalsOf(data.item);
      if ("error" in data) return failure(explained(data.error.message.slice(0, 400)));
      if (data.type === "turn.completed") return [{ type: "end" }];
      // "$name" in a query loads that skill with no command.
      return [...query.matchAll(/\$([\w:-]+)/g)].map(([, name = ""]) => ({ type: "skill", name }));
    },
  };
}

function signalsOf({
  type,
  text,
  message = "",
  command,
  aggregated_output: output = "",
}: z.infer<typeof item>): Signal[] {
  if (type === "agent_message") return textSignals(text);
  const [, wanted, got] = REROUTED.exec(message) ?? [];
  if (got) return failure(new Error(`${got} answered in place of ${wanted}`));
  return command === undefined
    ? []
    : [
        { type: "command", line: command },
        { type: "tool-output", text: output },
      ];
}

function explained(said: string): Error {
  const message = `Codex said: ${asSentence(said)}`;
  // An error within a stream has no status.
  const implied = /^rate limit/i.test(said) ? 429 : /high demand|at capacity/.test(said) ? 503 : null;
  const status = /status:? (\d{3})/.exec(said)?.[1] ?? implied;
  if (/usage limit|quota exceeded/i.test(said)) return new UsageLimitError(message);
  if (status) return refusalError({ status: Number(status), message, loginCure: LOGIN_CURE });
  return /connection failed|disconnected/i.test(said) && !/incomplete response/i.test(said)
    ? unreachableError("Codex's server", said)
    : new Error(message);
}
