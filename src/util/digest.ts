import { createHash } from "node:crypto";

/** The first `length` hexadecimal digits of a SHA-256. Stored ids and cache keys depend on it. */
export function digest(content: string | Uint8Array, length = 32): string {
  return createHash("sha256").update(content).digest("hex").slice(0, length);
}
