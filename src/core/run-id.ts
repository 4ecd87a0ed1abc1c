import { randomBytes } from "node:crypto";

/** Ids sort by time, which is how the latest run is found. */
export function runIdAt(startedAt: string): string {
  return `${startedAt.replace(/[-:.Z]/g, "").replace("T", "-")}-${randomBytes(2).toString("hex")}`;
}
