// The flags as commander hands them over. Numbers are checked where they are used.

export interface CommonFlags {
  json?: boolean;
}

export interface ScopeFlags extends CommonFlags {
  dir: string;
  skill?: string;
  cases?: string;
}

export interface RunFlags extends ScopeFlags {
  siblings?: string[];
  exclude?: string[];
  agent: "local" | "anthropic" | "command";
  model?: string;
  baseUrl?: string;
  agentCommand?: string;
  out?: string;
}

export interface CompareFlags extends RunFlags {
  skill: string;
  description?: string[];
  candidates?: string;
}

export interface OptimizeFlags extends RunFlags {
  skill: string;
  proposer?: "local" | "anthropic";
  proposerModel?: string;
  candidates?: string;
  write?: boolean;
}

export interface ApplyFlags extends CommonFlags {
  dir?: string;
  out?: string;
  unproven?: boolean;
}

export function flagName(field: string): string {
  return `--${field.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}
