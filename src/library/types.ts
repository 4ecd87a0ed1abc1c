// The options that several of the library's functions share. docs/library.md explains them.

import type { TriggerCase as FoundCase } from "../core/cases/case.js";
import type { Draft, DraftBrief } from "../core/cases/drafts.js";
import type { Brief, ListedSkill, TrialRequest } from "../core/ports.js";
import type { AgentName } from "../core/provider-names.js";
import type { RunEvent } from "../core/schema/events.js";

export type TriggerCase = Omit<FoundCase, "origin">;

/** Gives the names loaded, in order. A throw is a failed trial, and a `RetryableError` is waited for. */
export type AgentFunction = (request: TrialRequest) => Promise<readonly string[]> | readonly string[];

/** Gives this round's candidates. An empty list ends the search. */
export type ProposerFunction = (brief: Brief) => Promise<readonly string[]> | readonly string[];

/** Gives new cases, about as many of each label as the brief asks for. An empty list means that it has no more. */
export type DrafterFunction = (brief: DraftBrief) => Promise<readonly Draft[]> | readonly Draft[];

/** Any string compiles, since a name kept in a variable is one. A wrong name is refused when it is used. */
type BuiltInName = AgentName | (string & {});

/** A built-in agent or proposer: its name, "name:model", or an object. */
export type BuiltIn =
  | BuiltInName
  | {
      name: BuiltInName;
      model?: string | undefined;
      /** The model's server. */
      baseUrl?: string | undefined;
      /** The program to start, as --agent-command takes it. */
      command?: string | undefined;
    };

export interface CommonOptions {
  /** Gets progress, results so far and warnings. If it throws, the run stops and the call rejects. */
  onEvent?: (event: RunEvent) => void;
  /** Stops the run, which then resolves with the status `partial`. */
  signal?: AbortSignal;
  /** Where keys, servers and programs are looked up. Default `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
}

/** Which skills are read from disk. `dir`, `siblings` and `exclude` default to those of triggerfit.config.json. */
export interface ProjectOptions extends CommonOptions {
  /** Where skills and cases are looked for. Default ".". */
  dir?: string;
  /** A skill's name, its folder or its SKILL.md. By default every skill. */
  skill?: string;
  /** A case file to use in place of those found. */
  cases?: string;
  /** Every skill under these paths is a sibling too. */
  siblings?: readonly string[];
  /** The names of siblings to leave out. */
  exclude?: readonly string[];
}

export interface LimitOptions {
  /** Trials at a time. Default 4. */
  concurrency?: number;
  /** Seconds a trial. Default 120. */
  timeout?: number;
  /** Stops the run at this many calls of the agent, the drafter and a paid proposer, with the status `partial`. */
  maxTrials?: number;
  /** Stops the run before the built-in agent and proposer have cost more. It cannot limit a function. */
  maxCostUsd?: number;
  /** Dollars a million tokens, in and out, in place of the list price. */
  price?: readonly [input: number, output: number];
  /** Where the run and the trial cache are saved. Without it, nothing is. */
  out?: string;
}

export interface InstalledOption {
  /** Also offers the skills that the user's agent has installed, and follows its project settings. */
  installed?: boolean;
}

export interface TrialOptions extends CommonOptions, LimitOptions, InstalledOption {
  agent: AgentFunction | BuiltIn;
  /** Trials a case. Default 3. */
  runs?: number;
  /** The share of a case's trials that must load the skill. Default 0.5. */
  threshold?: number;
  /** Decides the split. Default 1. */
  seed?: number;
  /** The turns in which a load counts, for an agent with a model. Default 4. */
  maxTurns?: number;
  /** A sample project that each trial of an agent's program starts in a copy of. */
  fixture?: string;
  /** With false, the trials in `out` are neither used nor added to. */
  cache?: boolean;
  /** Stands for an agent function in the cache. Change it whenever the function's answers could change. */
  cacheKey?: string;
}

/** A skill with its siblings and cases: from `loadSkill`, or the program's own. */
export interface SubjectOptions {
  skill: ListedSkill & { body?: string };
  /** `optimize` borrows from their positive cases, to check that a rewrite does not take them. */
  siblings?: readonly (ListedSkill & { cases?: readonly TriggerCase[] })[];
  cases: readonly TriggerCase[];
}

export interface DraftOptions {
  /** By default the proposer's model, or else the agent's provider. */
  drafter?: DrafterFunction;
  /** With false, `optimize` uses the given cases alone. With true, `optimizeAll` takes every skill, and `compare` adds drafts. */
  draft?: boolean;
}

export interface RewriteOptions extends DraftOptions {
  /** With a built-in agent, by default its provider or else "local". */
  proposer?: ProposerFunction | BuiltIn;
  /** Default 5. */
  rounds?: number;
  /** Texts that every candidate must hold. */
  keep?: readonly string[];
  /** Seeks a shorter description with no loss found, in place of a better one. */
  shorten?: boolean;
  /** All trials of every case, with no early stopping. */
  exhaustive?: boolean;
  /** In code points. Default 1,024. */
  maxLength?: number;
}

/** The result's `gates` say whether each was met. */
export interface GateOptions {
  minF1?: number;
  maxFalseTriggerRate?: number;
}

/** What a result has beside the fields of its JSON document. */
export interface RunLocation {
  /** The run's folder, if it was saved. */
  folder?: string;
  /** For `applyResult`: the project's folder, and SKILL.md if the run took one skill. Both are absolute. */
  paths?: { dir: string; skill: string | null };
}

/** The fields that every JSON document starts with. */
export interface CommandResult<Kind extends string = string> {
  schemaVersion: number;
  kind: Kind;
  warnings: string[];
}
