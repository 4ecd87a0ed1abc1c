import type { RunFlags } from "./flags.js";
import type { Invocation } from "./invocation.js";
import { start } from "./start.js";

export function evalCommand(flags: RunFlags, invocation: Invocation): Promise<number> {
  return start(flags, invocation, () => ({ kind: "eval" }));
}
