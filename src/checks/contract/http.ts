import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { withDeadline } from "../../engine/calls/deadline.js";
import { LIMITS } from "../../files/fs/limits.js";
import type { HttpClient } from "../../io/http.js";
import { failureReason } from "../../io/network-errors.js";
import { tryParseJson } from "../../util/objects.js";
import type { Body } from "./assertions.js";

export interface HttpRequest {
  url: string;
  method: string;
  headers: [string, string][];
  body: string | undefined;
  followsRedirects: boolean;
}

export type HttpResponse = Body & { status: number };

/** Gives the response, or the reason why there is none. */
export async function sendRequest(
  http: HttpClient,
  request: HttpRequest,
  seconds: number,
  outer: AbortSignal,
): Promise<HttpResponse | string> {
  const { url, method, body, followsRedirects } = request;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return "its URL is not a valid one for HTTP";
  try {
    return await withDeadline(seconds, outer, async ({ signal }) => {
      // A later header replaces an earlier one, in any letter case.
      const headers = new Headers();
      for (const [name, value] of request.headers) headers.set(name, value);
      const redirect = followsRedirects ? "follow" : "manual";
      const response = await http.fetch(url, { method, headers, body, signal, redirect });
      const text = await readBody(response);
      return { status: response.status, text, json: tryParseJson(text) };
    });
  } catch (error) {
    const reason =
      error instanceof MaxBufferError ? `it went on beyond ${LIMITS.dataMegabytes} MB` : failureReason(error);
    return `there was no answer (${reason})`;
  }
}

/** The limit is on the decompressed body, which can be a thousand times what the service sent. */
async function readBody({ body }: Response): Promise<string> {
  if (!body) return "";
  return new TextDecoder().decode(await getStreamAsBuffer(body, { maxBuffer: LIMITS.dataMegabytes * 1e6 }));
}
