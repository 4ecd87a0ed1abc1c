import type { GateLimits } from "../../core/schema/documents.js";
import type { RunOptions } from "../options.js";

export interface AgainstOptions extends RunOptions {
  /** The commit to compare with. */
  ref: string;
  limits: GateLimits;
  /** Whether the user gave an option, so that it is not the config file's. A change may edit that file too. */
  isGiven(name: string): boolean;
}
