// Downloads one file from the Hugging Face hub, or from a mirror of it.

import { setTimeout as sleep } from "node:timers/promises";
import { LONGEST_NAMED_WAIT_MS } from "../../core/errors.js";
import type { Environment } from "../../io/environment.js";
import { createHttpClient } from "../../io/http.js";
import { failureReason } from "../../io/network-errors.js";
import { REDACTED } from "../../util/secrets.js";
import { retryAfterMs } from "../model-errors.js";

const MAX_RETRIES = 4;
/** The wait after a 429 that names none. It doubles each time. */
const FIRST_WAIT_MS = 1000;
/** Several times the largest of the model's files. */
const MAX_FILE_BYTES = 100_000_000;

export interface DownloadOptions {
  /** For HF_TOKEN and the proxy variables. */
  env: Environment;
  signal: AbortSignal;
  /** Is given a message for the user. */
  onDownload: (message: string) => void;
}

/** `seconds` limits each attempt. A 429 is tried again, as long as the waits add up to two minutes at most. */
export async function download(url: string, seconds: number, options: DownloadOptions): Promise<Uint8Array> {
  const { env = {}, signal, onDownload } = options;
  const { host } = new URL(url);
  let token = env.HF_TOKEN?.trim();
  let [retries, waitedMs] = [0, 0];
  for (;;) {
    const { response, bytes } = await get(url, token, seconds, options);
    if (response.ok) return bytes;
    if (token && [401, 403].includes(response.status)) {
      // The model is public, so an expired token need not stop the download.
      token = undefined;
      continue;
    }
    const message = `${host} answered ${response.status}`;
    if (response.status !== 429) throw new Error(message);
    const waitMs = requestedWaitMs(response.headers) ?? FIRST_WAIT_MS * 2 ** retries;
    waitedMs += waitMs;
    if (++retries > MAX_RETRIES || waitedMs > LONGEST_NAMED_WAIT_MS)
      throw new Error(`${message}, too many requests: try later${token ? "" : ", or set a valid HF_TOKEN"}`);
    onDownload(`${message}, too many requests. Trying again in ${Math.ceil(waitMs / 1000)} s.`);
    await sleep(waitMs, undefined, { signal });
  }
}

async function get(
  url: string,
  token: string | undefined,
  seconds: number,
  { env, signal }: DownloadOptions,
): Promise<{ response: Response; bytes: Buffer }> {
  const timeout = AbortSignal.timeout(seconds * 1000);
  try {
    // The hub redirects to other hosts, and `fetch` then leaves out the authorization header.
    const response = await createHttpClient(env, MAX_FILE_BYTES).fetch(url, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.any([signal, timeout]),
    });
    return { response, bytes: Buffer.from(await response.arrayBuffer()) };
  } catch (error) {
    const reason = timeout.aborted ? `it timed out after ${seconds} s` : failureReason(error);
    // The error for a token that cannot be a header's value quotes it.
    throw new Error(
      `${new URL(url).host} could not be reached: ${token ? reason.replaceAll(token, REDACTED) : reason}`,
    );
  }
}

/** The hub names its wait in seconds, as in `RateLimit: "resolvers";r=0;t=55`. A mirror may use Retry-After. */
function requestedWaitMs(headers: Headers): number | null {
  const seconds = Number(/;\s*t=(\d+)/.exec(headers.get("ratelimit") ?? "")?.[1]);
  return retryAfterMs((name) => headers.get(name)) ?? (seconds * 1000 || null);
}
