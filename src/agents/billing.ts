/** As in ", at localhost:8080", to end the sentence that says who is billed. Empty for the default server. */
export function serverSuffix(url: unknown): string {
  return typeof url === "string" && URL.canParse(url) ? `, at ${new URL(url).host}` : "";
}

/** Who is billed at an OpenAI-compatible server, which may need no key. */
export function openaiBilling(apiKey: string | undefined, url: string | undefined): string {
  return `${apiKey ? "the API key in OPENAI_API_KEY" : "no key"}${serverSuffix(url)}`;
}
