import { Agent, request } from "undici";
import { z } from "zod";
import { messageOf } from "../../core/errors.js";
import { jsonIn } from "../../core/objects.js";
import { type Connection, LONGEST_REPLY_BYTES, serverText } from "../chat/chat.js";
import { refusalError, unreachableError } from "../failures.js";
import { apiRoot } from "./api-root.js";

const DEFAULT_BASE_URL = "https://api.openai.com/v1";

// A model on a CPU may take longer than the five minutes that `fetch` waits. The run has its own time-out.
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LONGEST_REPLY_BYTES });

/** Once a model has begun, OpenRouter answers 200, and an error's status is in the body. */
const lateError = z.object({ error: z.object({ code: z.number().min(400).max(599).catch(500) }) });

export type Server = Omit<Connection, "model" | "price">;

/** The JSON of a successful answer, or the error. `body` makes it a POST. */
export async function exchange(
  server: Server,
  path: string,
  body: object | null,
  signal: AbortSignal,
): Promise<{ json: unknown } | { error: Error; cause: unknown; turnedDown: boolean }> {
  const { apiKey, baseUrl = DEFAULT_BASE_URL } = server;
  const url = new URL(apiRoot(baseUrl));
  url.pathname += `/${path}`;
  try {
    const answer = await request(url, {
      dispatcher,
      signal,
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: body && JSON.stringify(body),
    });
    const text = await answer.body.text();
    const json = jsonIn(text);
    const turnedDown = answer.statusCode >= 300;
    const status = turnedDown ? answer.statusCode : lateError.safeParse(json).data?.error.code;
    if (status === undefined) return { json };
    const error = refusalError({
      status,
      message: `${url.host} answered ${status} ${serverText(server, text)}`,
      loginCure: "Check OPENAI_API_KEY.",
      body: text,
      header: (name) => answer.headers[name]?.toString(),
    });
    return { error, cause: null, turnedDown };
  } catch (cause) {
    const text = serverText(server, messageOf(cause) || String((cause as NodeJS.ErrnoException).code));
    return { error: unreachableError(url.host, `${text}.`), cause, turnedDown: false };
  }
}
