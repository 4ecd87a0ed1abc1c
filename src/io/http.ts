// Every HTTP request goes through here, so that all of them use the user's proxy and have no time limit but the caller's.

import type { Dispatcher } from "undici";
import type { Environment } from "./environment.js";

export type RequestOptions = Pick<Dispatcher.RequestOptions, "method" | "headers" | "body" | "signal">;

export interface HttpClient {
  /** The standard `fetch`, which follows redirects and decompresses. */
  fetch: typeof fetch;
  /** One request as it is given. Unlike `fetch`, it may go to any port, such as 6000. */
  request(url: URL, options: RequestOptions): Promise<Dispatcher.ResponseData>;
}

/**
 * `env` has the proxy variables. `maxResponseBytes` counts the bytes that arrive, before any decompression.
 * undici is slow to load, so it is loaded at the first request.
 */
export function createHttpClient(env: Environment = {}, maxResponseBytes?: number): HttpClient {
  let loading: Promise<HttpClient> | undefined;
  const load = (): Promise<HttpClient> => {
    loading ??= import("./undici-client.js").then(({ undiciClient }) => undiciClient(env, maxResponseBytes));
    return loading;
  };
  return {
    fetch: async (url, init) => (await load()).fetch(url, init),
    request: async (url, options) => (await load()).request(url, options),
  };
}
