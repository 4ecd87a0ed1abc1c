// The flags as commander hands them over. options.ts checks them.

import type { ConversationProgram } from "../core/cases/imported.js";
import type { ReportFormat } from "../report/render.js";

export interface CommonFlags {
  json?: boolean;
  verbose?: boolean;
}

export interface SelectionFlags extends CommonFlags {
  dir: string;
  skill?: string;
  cases?: string;
  siblings?: string[];
  exclude?: string[];
}

export interface AgentFlags {
  agent?: string[];
  model?: string[];
  fixture?: string;
}

export interface DoctorFlags extends SelectionFlags, AgentFlags {}

export interface RunFlags extends DoctorFlags {
  installed?: boolean;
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
  draft?: boolean;
  candidates?: string;
}

export interface OptimizeFlags extends Omit<RunFlags, "skill"> {
  skill?: string[];
  all?: boolean;
  candidates?: string;
}

export interface GenerateFlags extends Omit<RunFlags, "skill"> {
  skill?: string[];
  all?: boolean;
  count: number;
  probe?: boolean;
  proposerModel?: string;
  maxCostUsd?: number;
}

export interface AddCasesFlags extends CommonFlags {
  out?: string;
  dir?: string;
  cases?: string;
  request?: string;
  skill?: string;
  negative?: boolean;
}

export interface ImportFlags extends SelectionFlags {
  from?: ConversationProgram;
  allProjects?: boolean;
  out?: string;
  dryRun?: boolean;
}

export interface ReviewFlags extends SelectionFlags {
  list?: boolean;
  accept?: string[];
  flip?: string[];
  drop?: string[];
  out?: string;
}

export interface ExportFlags extends SelectionFlags {
  format: "skill-creator" | "plugin-eval";
  to?: string;
  force?: boolean;
}

export interface InitFlags extends CommonFlags {
  dir: string;
  agent?: string;
  model?: string;
  maxCostUsd?: number;
  maxTrials?: number;
  dryRun?: boolean;
}

export interface RunsFlags extends CommonFlags {
  out?: string;
  clear?: boolean;
  keep?: number;
  olderThan?: number;
  dryRun?: boolean;
}

export interface ExampleFlags extends CommonFlags {
  to: string;
}

export interface LintFlags extends SelectionFlags {
  disable?: string[];
}

export interface CheckFlags extends RunFlags {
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
  format: ReportFormat;
}

export interface ApplyFlags extends CommonFlags {
  dir?: string;
  out?: string;
  unproven?: boolean;
  force?: boolean;
}
