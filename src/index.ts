export type { Split, TriggerCase } from "./core/cases.js";
export type { CaseResult, EvalResult, OptimizeResult, Outcome, Score } from "./core/documents.js";
export type { Brief, ListedSkill, TrialRequest } from "./core/ports.js";
export { evaluate, optimize, splitCases } from "./library/calls.js";
export type { EvaluateOptions, OptimizeOptions } from "./library/options.js";
