import { randomBytes } from "node:crypto";

export interface RunIdentity {
  id: string;
  startedAt: string;
}

/** Ids sort by time, which is how the latest run is found. */
export function newRunIdentity(): RunIdentity {
  const startedAt = new Date().toISOString();
  const time = startedAt.replace(/[-:.Z]/g, "").replace("T", "-");
  return { id: `${time}-${randomBytes(2).toString("hex")}`, startedAt };
}
