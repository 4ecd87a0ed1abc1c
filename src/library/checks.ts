// The three checks that go beyond triggering.
import { z } from "zod";
import { checkAgentFits, prepareCheckCommand } from "../app/commands/check.js";
import type { Context } from "../app/context.js";
import type { PreparedJob } from "../app/runs/pipeline.js";
import { DEFAULTS } from "../core/defaults.js";
import { InputError } from "../core/errors.js";
import type {
  BehaviorResult,
  CallsResult,
  CheckName,
  ContractResult,
} from "../core/schema/check-documents.js";
import { checkOptions } from "../files/runs/check-job.js";
import { parseOptions, parseRunOptions, parseSelection, providerOptions, text } from "./options.js";
import { runFunction } from "./runs.js";
import type { BuiltIn, LimitOptions, ProjectOptions, RunLocation } from "./types.js";

type CheckProjectOptions = Omit<ProjectOptions, "cases">;

export interface ContractOptions extends CheckProjectOptions, Pick<LimitOptions, "out" | "concurrency"> {
  /** Seconds for a request or a script. Default 60. */
  timeout?: number;
  /** Makes `ok` false if a check is skipped. */
  failOnSkip?: boolean;
}

interface ModelCheckOptions extends CheckProjectOptions, LimitOptions {
  /** Trials a case, with the skill and again without. Default 3. */
  runs?: number;
  /** The score that must be reached. Default 0.8. */
  passBar?: number;
}

export interface BehaviorOptions extends ModelCheckOptions {
  /** "claude". */
  agent: BuiltIn;
  /** The names of the only cases to run. */
  case?: readonly string[];
  /** "quick" skips the checks that need a judge. Default "full". */
  judgeTier?: "quick" | "full";
  judgeModel?: string;
  allowTools?: readonly string[];
  /** Runs the cases' scaffold scripts, outside the sandbox. */
  scaffold?: boolean;
  maxTurns?: number;
}

export interface CallsOptions extends ModelCheckOptions {
  /** "anthropic" or "openai". */
  agent?: BuiltIn;
  /** A file of recorded calls, to score in place of `agent`. */
  recorded?: string;
}

/** Checks that the facts in SKILL.md still hold, with no model, as `triggerfit contract` does. */
export const checkContracts: (options?: ContractOptions) => Promise<ContractResult & RunLocation> = (
  options = {},
) => runContracts({ ...options, dryRun: false });

const runContracts = runFunction<ContractOptions, ContractResult>("contract", (options, context) =>
  prepareCheck(
    "contract",
    { ...options, agent: "local", timeout: options.timeout ?? DEFAULTS.contractTimeout },
    context,
  ),
);

/** Has Claude Code do tasks with the skill and without, as `triggerfit behavior` does. */
export const checkBehavior = runFunction<BehaviorOptions, BehaviorResult>("behavior", (options, context) =>
  prepareCheck("behavior", options, context),
);

/** Scores the choice of tool, its arguments and refusals, as `triggerfit calls` does. */
export const checkCalls = runFunction<CallsOptions, CallsResult>("calls", (options, context) =>
  prepareCheck("calls", options, context),
);

function prepareCheck(check: CheckName, options: CallsOptions, context: Context): Promise<PreparedJob> {
  const { recorded } = parseOptions(z.object({ recorded: text.optional() }), options);
  const { agent } = parseOptions(providerOptions, options);
  checkAgentFits(check, agent?.name, recorded);
  if (recorded !== undefined && agent)
    throw new InputError("options.recorded are scored with no agent. Leave one of the two out.");
  // Recorded calls may come from any model, and none is set up.
  const given = recorded === undefined ? options : { ...options, agent: "command" };
  const { agents, ...rest } = parseRunOptions(given, parseSelection(options).selection);
  const settings = parseOptions(checkOptions, { ...options, ...agents[0], taskSeconds: options.timeout });
  return prepareCheckCommand(check, { ...rest, settings, recorded }, context);
}
