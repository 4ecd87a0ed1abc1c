// The records of `contract`, `behavior` and `calls`. A job holds only the flags, since a plugin is too large to freeze.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { DEFAULTS } from "../../core/defaults.js";
import { CHECKS, type CheckName, JUDGE_TIERS } from "../../core/schema/check-documents.js";
import { SCHEMA_VERSION } from "../../core/schema/documents.js";
import { share } from "../../core/schema/settings.js";
import { readPlainJson } from "../data/json.js";
import { JOB } from "./folders.js";
import { jobOptions, launch } from "./job.js";
import { type RunInputs, readRecord, writeRecord } from "./record-file.js";

export const checkOptions = jobOptions.extend({
  /** --timeout, if it was typed: a case of behaviour has its own. */
  taskSeconds: z.number().optional(),
  passBar: share.default(DEFAULTS.passBar),
  judgeTier: z.enum(JUDGE_TIERS).default("full"),
  judgeModel: z.string().optional(),
  allowTools: z.array(z.string().regex(/^[A-Za-z]/, { error: "expected a tool's name" })).default([]),
  failOnSkip: z.boolean().default(false),
  scaffold: z.boolean().default(false),
  case: z.array(z.string()).default([]),
});

const checkLaunch = launch.pick({ id: true, startedAt: true, servers: true });
const savedJob = checkLaunch.extend({
  schemaVersion: z.literal(SCHEMA_VERSION),
  layer: z.enum(CHECKS),
  options: checkOptions,
});

export interface CheckJob {
  layer: CheckName;
  options: z.infer<typeof checkOptions>;
  /** `cases` is the file of recorded calls. */
  inputs: RunInputs;
}

export interface SavedCheckJob {
  job: CheckJob;
  launched: z.infer<typeof checkLaunch>;
}

export function saveCheckJob(
  folder: string,
  { job: { layer, options, inputs }, launched }: SavedCheckJob,
): void {
  writeRecord(join(folder, JOB), { schemaVersion: SCHEMA_VERSION, ...launched, layer, options }, inputs);
}

/** Null for a run of another command. */
export function loadCheckJob(folder: string): SavedCheckJob | null {
  const path = join(folder, JOB);
  if (!existsSync(path) || !(readPlainJson(path) as { layer?: unknown } | null)?.layer) return null;
  const { content, inputs } = readRecord(path, savedJob);
  return {
    job: { layer: content.layer, options: content.options, inputs },
    launched: checkLaunch.parse(content),
  };
}
