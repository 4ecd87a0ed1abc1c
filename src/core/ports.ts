import type { z } from "zod";
import type { CaseResult, Score } from "./documents.js";

/** All that an agent sees of a skill before loading it. */
export interface ListedSkill {
  name: string;
  description: string;
}

export interface Skill extends ListedSkill {
  body: string;
}

export interface TrialRequest {
  query: string;
  /** The skills on offer, by name. */
  skills: ListedSkill[];
  /** How many earlier trials in this run had the same query and skills. A retry keeps its number. */
  run: number;
  /** Aborts on a time-out, or when the run stops. */
  signal: AbortSignal;
}

export interface Provider {
  name: string;
  model: string | null;
}

export interface Agent extends Provider {
  /** A free, deterministic stand-in for a real agent: one trial a case is enough. */
  rehearsal: boolean;
  /** The names loaded, in order. It may return as soon as `target` has loaded. A throw is a failed trial. */
  trial(request: TrialRequest, target: string): Promise<readonly string[]>;
}

export interface TrainResult extends CaseResult {
  split: "train";
}

/** Everything that a proposer may know. Nothing in it comes from a validation or test case. */
export interface Brief {
  round: number;
  /** The skill, with the best description so far. */
  skill: Skill;
  /** Nearest first. */
  siblings: ListedSkill[];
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
  train: Score | null;
  /** The train queries that it got wrong. */
  failed: string[];
  /** Why it was refused without a trial, if it was. */
  refused: string | null;
}

export interface Proposer extends Provider {
  /** How many candidates it is asked for in a round, counted from 1. */
  mostCandidates(round: number): number;
  /** Candidates, the most promising first. An empty list ends the search. */
  propose(brief: Brief, signal: AbortSignal): Promise<readonly string[]>;
}

/** Asks a language model for an answer of the given shape. */
export type AskModel = <Answer>(question: {
  system: string;
  prompt: string;
  schema: z.ZodType<Answer>;
  signal: AbortSignal;
}) => Promise<Answer>;

/** For each skill, how far above (or below) the bar for loading it stands on this query. */
export type Router = (query: string, skills: readonly ListedSkill[]) => Promise<number[]>;
