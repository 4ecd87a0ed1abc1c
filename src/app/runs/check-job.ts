// Connects a job of `contract`, `behavior` or `calls` to its check. Each is imported only when chosen.

import type { PreparedCheck } from "../../checks/check.js";
import { InputError } from "../../core/errors.js";
import type { ApiName } from "../../core/provider-names.js";
import type { CheckPlan } from "../../core/schema/plan.js";
import { agentLabel } from "../../engine/agent-label.js";
import type { Run } from "../../engine/run.js";
import type { CheckJob } from "../../files/runs/check-job.js";
import { formatProvider } from "../../util/text.js";
import { Project } from "../project.js";
import { agentChoice } from "../providers/choices.js";
import type { JobSetUp, SetUpParts } from "./set-up.js";

/** Without a `project`, as in `resume`, the skills and cases are read anew. */
export async function setUpCheck(
  job: CheckJob,
  parts: SetUpParts,
  project: Project | undefined,
): Promise<JobSetUp> {
  const { layer: kind, options, inputs } = job;
  const selection = { ...inputs, skill: inputs.skill ?? undefined, cases: undefined };
  const { commandLine } = parts.context;
  const check = await prepareCheck(
    job,
    project ?? new Project(selection, { commandLine, warn: parts.warn }),
    parts,
  );
  const { plan, agent } = check;
  if (plan?.problem && !parts.dryRun) throw new InputError(plan.problem);
  if (plan?.likelyCostUsd === null && options.maxCostUsd !== undefined) {
    throw new InputError(
      `--max-cost-usd cannot hold, since the price of ${formatProvider(agent)} is unknown. Use --max-trials${kind === "calls" ? ", or give --price" : ""}.`,
    );
  }
  const trialUsd = plan ? plan.likelyCostUsd && plan.likelyCostUsd / plan.trials : 0;
  return {
    agent: agentLabel(agent, { paid: plan !== null, trialUsd }),
    isFree: plan === null,
    prepare: async (run) => ({
      plan: planCheck(check, run),
      check: async () => {},
      perform: () => check.perform(run),
    }),
  };
}

async function prepareCheck(
  { layer: kind, options, inputs }: CheckJob,
  project: Project,
  { providers, context, out, warn }: SetUpParts,
): Promise<PreparedCheck> {
  const selection = {
    finder: project.finder,
    cases: project.cases,
    skills: project.skills(),
    isNarrowed: inputs.skill !== null,
  };
  const { runs, passBar, concurrency, failOnSkip, timeout: seconds } = options;
  const choice = agentChoice(options);
  if (kind === "contract") {
    const { prepareContracts } = await import("../../checks/contract/contract.js");
    const { env, redact } = context;
    return prepareContracts(selection, { env, seconds, concurrency, redact, failOnSkip });
  }
  if (kind === "behavior") {
    const { prepareBehavior } = await import("../../checks/behavior/behavior.js");
    return prepareBehavior(selection, await providers.harness("claude", choice, null), {
      ...options,
      timeout: options.taskSeconds,
      siblingsOf: (skill) => project.siblingsOf(skill),
      signal: context.signal,
      out,
      warn,
    });
  }
  const { prepareLiveCalls, prepareRecordedCalls } = await import("../../checks/calls/calls.js");
  if (inputs.cases !== null)
    return prepareRecordedCalls(selection, inputs.cases, { model: options.model ?? null, passBar, warn });
  const chat = await providers.chat(options.agent as ApiName, choice);
  return prepareLiveCalls(selection, chat, { runs, passBar, seconds });
}

function planCheck({ agent, plan }: PreparedCheck, { settings, budget }: Run): CheckPlan | null {
  return (
    plan && {
      cases: plan.cases,
      runs: settings.runs,
      likelyTrials: plan.trials,
      mostTrials: plan.trials,
      likelyCostUsd: plan.likelyCostUsd,
      mostCostUsd: plan.likelyCostUsd,
      limits: budget.limits,
      billing: plan.billing ? [plan.billing] : [],
      agent,
      skipped: plan.skipped,
    }
  );
}
