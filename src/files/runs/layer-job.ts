// The records of `contract`, `behavior` and `calls`. A job holds only the flags, since a plugin is too large to freeze.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { DEFAULTS } from "../../core/defaults.js";
import { SCHEMA_VERSION } from "../../core/documents.js";
import { JUDGE_TIERS, LAYERS, type Layer } from "../../core/layer-documents.js";
import { share } from "../../core/settings.js";
import { readPlainJson } from "../data/json.js";
import { JOB } from "./folders.js";
import { jobOptions, launch } from "./job.js";
import { type RunInputs, readRecord, writeRecord } from "./record-file.js";

export const TRANSCRIPTS = "transcripts";

export const layerOptions = jobOptions.extend({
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

const layerLaunch = launch.pick({ id: true, startedAt: true, servers: true });
const savedJob = layerLaunch.extend({
  schemaVersion: z.literal(SCHEMA_VERSION),
  layer: z.enum(LAYERS),
  options: layerOptions,
});

export interface LayerJob {
  layer: Layer;
  options: z.infer<typeof layerOptions>;
  /** `cases` is the file of recorded calls. */
  inputs: RunInputs;
}

export interface SavedLayerJob {
  job: LayerJob;
  launched: z.infer<typeof layerLaunch>;
}

export function saveLayerJob(
  folder: string,
  { job: { layer, options, inputs }, launched }: SavedLayerJob,
): void {
  writeRecord(join(folder, JOB), { schemaVersion: SCHEMA_VERSION, ...launched, layer, options }, inputs);
}

/** Null for a run of another command. */
export function loadLayerJob(folder: string): SavedLayerJob | null {
  const path = join(folder, JOB);
  if (!existsSync(path) || !(readPlainJson(path) as { layer?: unknown } | null)?.layer) return null;
  const { content, inputs } = readRecord(path, savedJob);
  return {
    job: { layer: content.layer, options: content.options, inputs },
    launched: layerLaunch.parse(content),
  };
}
