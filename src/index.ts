export type { Split, TriggerCase } from "./core/cases.js";
export type { CaseResult, EvalResult, OptimizeResult, Outcome, Score } from "./core/documents.js";
export type { CallScores } from "./core/layer-documents.js";
export type { Brief, ListedSkill, TrialRequest } from "./core/ports.js";
export type { CallCase, CallTool, RecordedCalls } from "./layers/calls/suite.js";
export type { EvaluateOptions, OptimizeOptions } from "./library/options.js";
export { type ScoreCallsOptions, scoreCalls } from "./library/score-calls.js";
export { evaluate, optimize, splitCases } from "./library/triggers.js";
