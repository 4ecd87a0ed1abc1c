/** Every local server has the API under /v1, and people often leave that out. */
export function apiRoot(baseUrl: string): string {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/+$/, "") || "/v1";
  return url.href;
}
