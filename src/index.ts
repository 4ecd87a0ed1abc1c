export type { Split } from "./core/cases.js";
export type { CaseResult, EvalResult, OptimizeResult, Score } from "./core/documents.js";
export { InputError } from "./core/errors.js";
export type { CallScores } from "./core/layer-documents.js";
export type { Brief, ListedSkill, TrialRequest } from "./core/ports.js";
export type { CallCase, CallTool, RecordedCalls } from "./layers/calls/suite.js";
export type { EvaluateOptions, OptimizeOptions, TriggerCase } from "./library/options.js";
export { type ScoreCallsOptions, scoreCalls } from "./library/score-calls.js";
export { evaluate, optimize, splitCases } from "./library/triggers.js";
