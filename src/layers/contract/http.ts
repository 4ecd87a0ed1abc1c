import { messageOf } from "../../core/errors.js";
import { jsonIn } from "../../core/objects.js";
import { withDeadline } from "../../engine/deadline.js";
import { LIMITS } from "../../files/limits.js";
import type { Body } from "./assertions.js";

export interface Sending {
  url: string;
  method: string;
  headers: [string, string][];
  body: string | undefined;
  followsRedirects: boolean;
}

export type Answer = Body & { status: number };

/** Gives the answer, or why there is none. */
export async function send(sending: Sending, seconds: number, outer: AbortSignal): Promise<Answer | string> {
  const { url, method, body, followsRedirects } = sending;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return "its URL is not a valid one for HTTP";
  try {
    return await withDeadline(seconds, outer, async ({ signal }) => {
      // A later header replaces an earlier one, in any letter case.
      const headers = new Headers();
      for (const [name, value] of sending.headers) headers.set(name, value);
      const redirect = followsRedirects ? "follow" : "manual";
      const answer = await fetch(url, { method, headers, body, signal, redirect });
      const text = await textOf(answer);
      return { status: answer.status, text, json: jsonIn(text) };
    });
  } catch (error) {
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    return `there was no answer (${messageOf(cause) || cause.code})`;
  }
}

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > LIMITS.dataMegabytes * 1e6) throw new Error(`it went on beyond ${LIMITS.dataMegabytes} MB`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
