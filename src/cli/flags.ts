// The flags as commander hands them over. Those that shape a run are checked by `jobOptions`.
import type { Limits } from "../core/documents.js";
import { parseInput } from "../core/errors.js";
import { gateSettings } from "../core/settings.js";

export interface CommonFlags {
  json?: boolean;
}

export interface ScopeFlags extends CommonFlags {
  dir: string;
  skill?: string;
  cases?: string;
  siblings?: string[];
  exclude?: string[];
}

/** `eval` takes several skills. */
export type ScopeChoice = Omit<ScopeFlags, "skill"> & { skill?: string | readonly string[] | undefined };

export interface AgentFlags {
  agent?: string[];
  model?: string[];
  fixture?: string;
}

export interface DoctorFlags extends ScopeFlags, AgentFlags {}

export interface RunFlags extends DoctorFlags {
  out?: string;
  dryRun?: boolean;
}

export interface EvalFlags extends Omit<RunFlags, "skill"> {
  skill?: string[];
  threshold: number;
  baseline?: string;
  observations?: string;
  shard?: string;
}

export interface CompareFlags extends RunFlags {
  against?: string;
  description?: string[];
  candidates?: string;
}

export interface OptimizeFlags extends RunFlags {
  all?: boolean;
  candidates?: string;
}

export interface GenerateFlags extends RunFlags {
  count: number;
  proposerModel?: string;
  maxCostUsd?: number;
}

export interface ExportFlags extends ScopeFlags {
  format: "skill-creator" | "plugin-eval";
  to?: string;
  force?: boolean;
}

export interface ExampleFlags extends CommonFlags {
  to: string;
}

export interface LintFlags extends ScopeFlags {
  disable?: string[];
}

export interface LayerFlags extends RunFlags {
  timeout?: number;
  recorded?: string;
}

export interface ResumeFlags extends CommonFlags {
  out?: string;
  agentCommand?: string;
  baseUrl?: string;
  timeout?: number;
  cache: boolean;
}

export interface ReportFlags extends CommonFlags {
  out?: string;
  format: "text" | "json" | "markdown" | "html" | "junit";
}

export interface ApplyFlags extends CommonFlags {
  dir?: string;
  out?: string;
  unproven?: boolean;
  force?: boolean;
}

/** `field` may be a path into a flag's value. */
export function flagName(field: string): string {
  return `--${field.replace(/\..*/, "").replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

export function limitsIn(flags: EvalFlags | RunFlags): Limits {
  const {
    minF1 = null,
    maxFalseTriggerRate = null,
    maxBroken = null,
  } = parseInput(gateSettings, flags, flagName);
  return { minF1, maxFalseTriggerRate, maxBroken };
}
