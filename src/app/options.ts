// The options of the commands, as the command line and the library hand them down: checked, and with their defaults.
import type { z } from "zod";
import { trialSettings } from "../core/schema/settings.js";
import { type JobOptions, jobOptions } from "../files/runs/job.js";

/** Which skills, siblings and cases a command takes. */
export interface Selection {
  dir: string;
  /** Names or paths. Left out, it is every skill under `dir`. */
  skill?: string | readonly string[] | undefined;
  cases?: string | undefined;
  siblings?: readonly string[] | undefined;
  exclude?: readonly string[] | undefined;
  /** Whether a run also offers the skills that the user's agent has installed. */
  installed?: boolean | undefined;
}

export interface RunOptions {
  selection: Selection;
  /** One run is made for each. */
  agents: readonly [JobOptions, ...JobOptions[]];
  fixture: string | undefined;
  /** Where runs and the cache are kept. */
  out: string;
  /** False for a library call without `out`, which writes nothing there. */
  save: boolean;
  dryRun: boolean;
}

/** What `resume` may be given anew. */
export const resumeOverrides = jobOptions
  .pick({
    maxTrials: true,
    maxCostUsd: true,
    price: true,
    cache: true,
    baseUrl: true,
    agentCommand: true,
    proposerBaseUrl: true,
    proposerCommand: true,
  })
  .extend({
    concurrency: trialSettings.shape.concurrency.unwrap().optional(),
    timeout: trialSettings.shape.timeout.unwrap().optional(),
  });

export type ResumeOverrides = z.infer<typeof resumeOverrides>;

/** The flag of an option, for messages. `field` may be a path into the flag's value. */
export function flagName(field: string): string {
  if (field === "proposerBaseUrl") return "proposer.baseUrl (to the library's resume)";
  if (field === "proposerCommand") return "proposer.command (to the library's resume)";
  return `--${field.replace(/\..*/, "").replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}
