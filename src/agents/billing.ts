/** The end of a billing route that goes through a server of the user's choice. */
export function atServer(url: unknown): string {
  return typeof url === "string" && URL.canParse(url) ? `, at ${new URL(url).host}` : "";
}
