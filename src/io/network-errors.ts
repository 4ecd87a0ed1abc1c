import { messageOf } from "../core/errors.js";

/** The proxy cannot be used, so the request has not reached its server. */
export class ProxyError extends Error {
  override name = "ProxyError";
}

/** Why a request failed. `fetch` itself says only "fetch failed" or "terminated". */
export function failureReason(error: unknown): string {
  const cause = rootCause(error);
  return messageOf(cause) || String((cause as NodeJS.ErrnoException).code);
}

export function isProxyFailure(error: unknown): boolean {
  // undici has no class or code for a proxy that wants a password for an http:// request.
  return rootCause(error) instanceof ProxyError || failureReason(error).startsWith("Proxy Authentication");
}

export function isOverSizeLimit(error: unknown): boolean {
  return Object(rootCause(error)).code === "UND_ERR_RES_EXCEEDED_MAX_SIZE";
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}
