// A base URL as each client wants it. People write it with the API's version or without, and some with the endpoint.

/** For OpenAI's APIs. Every local server has them under /v1. */
export function apiRoot(baseUrl: string): string {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/(?:\/chat\/completions|\/responses)?\/*$/, "") || "/v1";
  return url.href;
}

/** For the Messages API, whose clients add "/v1/messages". */
export function messagesRoot(baseUrl: string): string {
  return baseUrl.replace(/(?:\/v1(?:\/messages)?)?\/*$/, "");
}

/** For the Gemini API, whose client adds its version. */
export function geminiRoot(baseUrl: string): string {
  return baseUrl.replace(/(?:\/v1(?:beta)?)?\/*$/, "");
}
