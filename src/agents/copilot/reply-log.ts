// Copilot CLI's output does not say why a reply ended, or which model the server says that it came from. Its log does.
import { z } from "zod";
import { followLines } from "../../io/follow-lines.js";
import { tryParseJson } from "../../util/objects.js";

/** The folder of that log, under a session's private folder. */
export const LOG_FOLDER = "events";

const record = z.object({
  kind: z.literal("model_call_success"),
  turn: z.number(),
  responseChunk: z.object({
    model: z.string().nullish(),
    choices: z.array(z.object({ finish_reason: z.string().nullish() })),
  }),
});

export interface LoggedReply {
  model: string | undefined;
  finishReason: string | null | undefined;
}

/** Gives a function that finds a turn's reply in the log under `folder`, once it is there. */
export function followReplyLog(folder: string): (turn: string) => LoggedReply | undefined {
  const newLines = followLines(folder, ".jsonl");
  const replies = new Map<string, LoggedReply>();
  return (turn) => {
    for (const line of newLines()) {
      const { data } = record.safeParse(tryParseJson(line));
      if (!data) continue;
      const { model, choices } = data.responseChunk;
      replies.set(String(data.turn), {
        // A server may give a title, such as "Claude Sonnet 4.6".
        model: model?.toLowerCase().replaceAll(" ", "-"),
        finishReason: choices.at(-1)?.finish_reason,
      });
    }
    return replies.get(turn);
  };
}
