// Wires a job to its layer. Each is imported only when chosen.
import type { ApiName } from "../../core/provider-names.js";
import type { LayerJob } from "../../files/runs/layer-job.js";
import type { SkillFile } from "../../files/skill-file.js";
import type { LayerWork } from "../../layers/run.js";
import { redact, userEnvironment } from "../environment.js";
import { agentChoice } from "../providers/choices.js";
import type { Providers } from "../providers/providers.js";
import type { Scope } from "../scope.js";

interface Wiring {
  scope: Scope;
  providers: Providers;
  out: string;
  signal: AbortSignal;
  warn(message: string): void;
}

export async function workOf(
  { layer, options, inputs }: LayerJob,
  { scope, providers, ...wiring }: Wiring,
): Promise<LayerWork> {
  const selection = {
    finder: scope.finder,
    cases: scope.cases,
    skills: scope.skills(),
    isNarrowed: inputs.skill !== null,
  };
  const { runs, passBar, concurrency, timeout: seconds } = options;
  const choice = agentChoice(options);
  if (layer === "contract") {
    const { contractWork } = await import("../../layers/contract/contract.js");
    return contractWork(selection, {
      env: userEnvironment().env,
      seconds,
      concurrency,
      redact,
      failOnSkip: options.failOnSkip,
    });
  }
  if (layer === "behavior") {
    const { behaviorWork } = await import("../../layers/behavior/behavior.js");
    return behaviorWork(selection, await providers.harness("claude", choice, null), {
      ...options,
      ...wiring,
      timeout: options.taskSeconds,
      siblingsOf: (skill: SkillFile) => scope.siblingsOf(skill),
    });
  }
  const { liveCallsWork, recordedCallsWork } = await import("../../layers/calls/calls.js");
  if (inputs.cases !== null)
    return recordedCallsWork(selection, inputs.cases, {
      model: options.model ?? null,
      passBar,
      warn: wiring.warn,
    });
  return liveCallsWork(selection, await providers.chat(options.agent as ApiName, choice), {
    runs,
    passBar,
    seconds,
  });
}
