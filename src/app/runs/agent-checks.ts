// What is checked of an agent, a proposer or a drafter as soon as it is built.
import { InputError } from "../../core/errors.js";
import type { Provider } from "../../core/ports.js";
import type { SetUpParts } from "./set-up.js";

export function checkLogin({ status }: Provider, { dryRun }: Pick<SetUpParts, "dryRun">): void {
  if (status?.problem && !dryRun) throw new InputError(status.problem);
}

export function checkAgent(agent: Provider, parts: Pick<SetUpParts, "dryRun" | "warn">): void {
  checkLogin(agent, parts);
  if (agent.model?.startsWith("auto"))
    parts.warn(
      `${agent.name} picks a model for each request, so the scores mix models. Name one with --model.`,
    );
}
