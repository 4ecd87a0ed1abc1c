// A second value would silently replace the first. Where that changes what is checked, it is refused.
import type { Command } from "commander";
import { repeated } from "./options.js";

const ONCE = new Set([
  "skill",
  "cases",
  "request",
  "from",
  "dir",
  "fixture",
  "against",
  "baseline",
  "candidates",
  "observations",
  "recorded",
  "shard",
  "agent-command",
  "base-url",
  "threshold",
  "min-f1",
  "max-false-trigger-rate",
  "max-broken",
  "pass-bar",
  "judge-tier",
  "judge-model",
]);

export function refuseSecondValues(command: Command): void {
  command.commands.forEach(refuseSecondValues);
  for (const option of command.options) {
    if (!ONCE.has(option.name()) || option.parseArg === repeated) continue;
    let first: string | undefined;
    command.on(`option:${option.name()}`, (value: string) => {
      first ??= value;
      // The values are not shown, since a command or a URL may hold a key.
      if (value !== first)
        command.error(
          `error: ${option.long} is given twice, and ${command.name()} takes one. Leave one out, or run the command once for each.`,
        );
    });
  }
}
