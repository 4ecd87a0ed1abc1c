// The three checks that go beyond triggering.

import { checkAgentFits, prepareCheckCommand } from "../app/commands/check.js";
import { DEFAULTS } from "../core/defaults.js";
import { InputError } from "../core/errors.js";
import { UNUSED_AGENT } from "../core/provider-names.js";
import type {
  BehaviorResult,
  CallsResult,
  CheckName,
  ContractResult,
} from "../core/schema/check-documents.js";
import { checkOptions } from "../files/runs/check-job.js";
import { parseOptions, parseRunOptions, parseSelection, providerOptions, text } from "./options.js";
import { type Prepare, performRun } from "./runs.js";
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
export function checkContracts(options: ContractOptions = {}): Promise<ContractResult & RunLocation> {
  return performRun(options, checkJob("contract"));
}

/** Has Claude Code do tasks with the skill and without, as `triggerfit behavior` does. */
export function checkBehavior(options: BehaviorOptions): Promise<BehaviorResult & RunLocation> {
  return performRun(options, checkJob("behavior"));
}

/** Scores the choice of tool, its arguments and refusals, as `triggerfit calls` does. */
export function checkCalls(options: CallsOptions): Promise<CallsResult & RunLocation> {
  return performRun(options, checkJob("calls"));
}

const ownOptions = checkOptions
  .pick({
    passBar: true,
    judgeTier: true,
    judgeModel: true,
    allowTools: true,
    failOnSkip: true,
    scaffold: true,
    case: true,
  })
  .extend({ recorded: text.optional() });

export function checkJob(check: CheckName): Prepare<CallsOptions> {
  return (options, context, dryRun) => {
    const { recorded, ...own } = parseOptions(ownOptions, options);
    const { agent } = parseOptions(providerOptions, options);
    checkAgentFits(check, agent?.name, recorded);
    if (recorded !== undefined && agent)
      throw new InputError("options.recorded are scored with no agent. Leave one of the two out.");
    const isContract = check === "contract";
    const kind = { dryRun, agent: isContract || recorded !== undefined ? UNUSED_AGENT : undefined };
    const { agents, ...rest } = parseRunOptions(options, parseSelection(options).selection, kind);
    const timeout = options.timeout ?? (isContract ? DEFAULTS.contractTimeout : agents[0].timeout);
    const settings = { ...agents[0], ...own, timeout, taskSeconds: options.timeout };
    return prepareCheckCommand(check, { ...rest, settings, recorded }, context);
  };
}
