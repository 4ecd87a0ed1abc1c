import { z } from "zod";
import { scoreRecordedCalls } from "../checks/calls/score.js";
import {
  type CallCase,
  type CallTool,
  callSuite,
  type RecordedCalls,
  recordedTrial,
} from "../checks/calls/suite.js";
import { parseInput } from "../core/errors.js";
import type { CallScores } from "../core/schema/check-documents.js";
import { optionName } from "./options.js";

export interface ScoreCallsOptions {
  tools: readonly CallTool[];
  cases: readonly CallCase[];
  /** Matched to the cases by query. A query may have several. */
  recorded: readonly RecordedCalls[];
}

/** Scores the choice of tool, its arguments and refusals apart. It is pure. */
export function scoreCalls(options: ScoreCallsOptions): CallScores {
  const { recorded } = parseInput(z.object({ recorded: z.array(recordedTrial) }), options, optionName);
  return scoreRecordedCalls(
    parseInput(callSuite, { tools: options.tools, cases: options.cases }, optionName),
    recorded,
  );
}
