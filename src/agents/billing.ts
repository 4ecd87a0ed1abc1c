/** The end of a billing route that goes through a server of the user's choice. */
export function atServer(url: unknown): string {
  return typeof url === "string" && URL.canParse(url) ? `, at ${new URL(url).host}` : "";
}

/** The route to an OpenAI-compatible server, which may need no key. */
export function openaiRoute(apiKey: string | undefined, url: string | undefined): string {
  return `${apiKey ? "the API key in OPENAI_API_KEY" : "no key"}${atServer(url)}`;
}
