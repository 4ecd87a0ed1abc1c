import type { z } from "zod";
import type { RoutingName } from "./routings.js";
import type { Ranking } from "./schema/route.js";
import type { CaseResult, Score } from "./schema/scores.js";
import type { TrialResult } from "./schema/trial.js";
import type { InstalledPlace, SkillOverride } from "./skills/installed.js";
import type { ObservedListing } from "./skills/listing.js";
import type { SkillSource } from "./skills/source.js";

/** All that an agent sees of a skill before loading it. */
export interface ListedSkill {
  name: string;
  description: string;
}

/** Agents with a model are also given the skill's files. */
export interface OfferedSkill extends ListedSkill {
  source?: SkillSource;
  /** Its SKILL.md, relative to --dir, which tells namesakes apart. */
  path?: string;
  /** Given for a sibling that --installed has added. */
  installed?: InstalledPlace;
  override?: SkillOverride;
}

export type SourcedSkill = OfferedSkill & { source: SkillSource };

export interface Skill extends ListedSkill {
  body: string;
}

export interface TrialRequest {
  query: string;
  /** The skills on offer, by name. */
  skills: ListedSkill[];
  /** From 0, and different for each trial in a run with the same query and skills. A retry keeps its number. */
  run: number;
  /** Aborts on a time-out, or when the run stops. */
  signal: AbortSignal;
}

export interface Provider {
  name: string;
  model: string | null;
  status?: ProviderStatus;
}

/** What is known of a paid agent or proposer before its first call. */
export interface ProviderStatus {
  version: string | null;
  /** Who pays, as the end of a sentence that begins "billed to". */
  billing: string | null;
  /** Why it cannot be used, with the cure. */
  problem: string | null;
}

/** Money reserved for one request. */
export interface Reservation {
  usd: number;
  /** Gives back what was not used. With null, the cost is unknown and all of it counts against the limit. */
  settle(costUsd: number | null): void;
}

/** What one attempt at a trial or a proposal is given. */
export interface Call {
  signal: AbortSignal;
  /** Reserves `most` dollars, or what is left if that is at least `least`. Otherwise it throws. */
  reserve(least: number, most: number): Promise<Reservation>;
  /** Waits without using up the time-out. */
  untimed<T>(waiting: Promise<T>): Promise<T>;
  /** Promises to end when `signal` aborts. After a time-out the attempt is then waited for, and may still give a result. */
  handleTimeout(): void;
}

export interface Agent extends Provider {
  /** A free, deterministic stand-in for a real agent: one trial a case is enough. */
  rehearsal: boolean;
  /** Only `local` has one. */
  routing?: RoutingName;
  /** A built-in agent that spends money or quota. It gets a control trial and a default limit. */
  paid: boolean;
  /** Whether a trial ends as soon as its targets have loaded. */
  stopsAtTarget: boolean;
  /** Whether it gathers requests and answers them together, perhaps hours later. */
  batched?: boolean;
  /** All else that can change an answer: the agent's version, its settings and its fixture. */
  fingerprint: string;
  /** Given if the fingerprint cannot see all of that. It is shown whenever the cache has served a trial. */
  staleCacheWarning?: string;
  /** About how many dollars a trial costs, or null if that is unknown. */
  priceOfTrial(skills: readonly OfferedSkill[]): number | null;
  /** What it shows its model of these skills, or why that cannot be seen. It is free. Without it, all is shown. */
  listing?(skills: readonly OfferedSkill[], signal: AbortSignal): Promise<ObservedListing | Error>;
  /** The scores behind its choice, best first. Only `local` has any. */
  rank?(query: string, skills: readonly OfferedSkill[]): Promise<Ranking>;
  /** Why its server would refuse it, or null, as far as a free request can tell. */
  checkServer?(signal: AbortSignal): Promise<string | null>;
  /**
   * Gives the function that attempts a trial.
   * After a throw it is called again, and may go on from where it failed.
   */
  trial(
    request: Pick<TrialRequest, "query" | "run"> & { skills: readonly OfferedSkill[] },
    targets: readonly string[],
  ): (call: Call) => Promise<TrialResult>;
}

/** Trials of earlier runs. `listing` stands for the agent and all that it was offered. */
export interface TrialCache {
  get(listing: string, trial: string): TrialResult | undefined;
  set(listing: string, trial: string, result: TrialResult): void;
}

/** The batches that a run has sent, so that it can be resumed without paying for them again. */
export interface BatchLog {
  earlier: readonly string[];
  add(id: string): void;
}

export interface TrainResult extends CaseResult {
  split: "train";
  /** The sibling whose positive case this is. A candidate that newly fires on it is not kept. */
  borrowedFrom: string | null;
}

/** Everything that a proposer may know. Nothing in it comes from a validation or test case. */
export interface Brief {
  round: number;
  /** `shorten` asks for a description within `maxLength` that routes no worse. */
  goal: "improve" | "shorten";
  /** The skill, with the best description so far. */
  skill: Skill;
  /** Nearest first. */
  siblings: ListedSkill[];
  /** Given if these siblings are being rewritten too. The rewrites are judged together. */
  rewrittenWith?: string[];
  /** How the best description so far did on each scored train case. */
  train: TrainResult[];
  earlier: EarlierCandidate[];
  /** How many candidates are wanted. */
  count: number;
  keep: string[];
  maxLength: number;
}

export interface EarlierCandidate {
  description: string;
  /** Null if it was refused, or dropped before it had met every train case. */
  train: Score | null;
  /** The train queries that it got wrong. */
  failed: string[];
  /** Why it was refused without a trial, if it was. */
  refused: string | null;
}

export interface Proposal {
  /** What the proposer made of the train results. */
  diagnosis: string | null;
  /** The most promising first. None ends the search. */
  candidates: readonly { description: string; approach: string | null }[];
}

export interface Proposer extends Provider {
  /** Whether its calls count against the run's limits. */
  paid: boolean;
  /** Whether the candidates are the author's own words, in which nothing can have been planted. */
  byAuthor?: boolean;
  /** About how many dollars a proposal costs, or null if that is unknown. */
  priceOfProposal(skill: Skill): number | null;
  /** Throws unless it can log in and pay. */
  checkLogin?: (call: Call) => Promise<void>;
  /** Whether to end the search without asking it. */
  isDone?: (brief: Brief) => boolean;
  /** How many candidates it is asked for in a round, counted from 1. */
  mostCandidates(round: number): number;
  propose(brief: Brief, call: Call): Promise<Proposal>;
}

export interface LanguageModel {
  /** Asks for an answer of the given shape. */
  ask<Answer>(
    question: { system: string; prompt: string; schema: z.ZodType<Answer> },
    call: Call,
  ): Promise<Answer>;
  checkLogin(call: Call): Promise<void>;
  /** In dollars, or null if the model's price is unknown. */
  priceOf(inputTokens: number, outputTokens: number): number | null;
}

/** For each skill, how far above (or below) the bar for loading it stands on this query. */
export type Router = (query: string, skills: readonly ListedSkill[]) => Promise<number[]>;
