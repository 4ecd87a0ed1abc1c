import { randomBytes } from "node:crypto";

export interface RunIdentity {
  id: string;
  startedAt: string;
}

const RUN_ID = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)(\d{3})-[\da-f]{4}$/;

/** When the run began, or null for a name that is no id. */
export function startOfRun(id: string): Date | null {
  return RUN_ID.test(id) ? new Date(id.replace(RUN_ID, "$1-$2-$3T$4:$5:$6.$7Z")) : null;
}

/** The end of an id, which is enough to name a run unless another has the same. */
export function shortIdOf(id: string): string {
  return RUN_ID.test(id) ? id.slice(-4) : id;
}

/** Ids sort by time, which is how the latest run is found. */
export function newRunIdentity(): RunIdentity {
  const startedAt = new Date().toISOString();
  const time = startedAt.replace(/[-:.Z]/g, "").replace("T", "-");
  return { id: `${time}-${randomBytes(2).toString("hex")}`, startedAt };
}
