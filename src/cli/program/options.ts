// The flags that several commands share.
import { type Command, Option } from "commander";
import { DEFAULTS } from "../../core/defaults.js";
import { AGENTS, PROPOSERS } from "../../core/provider-names.js";
import type { CommonFlags } from "../flags.js";
import type { Handler } from "../invocation.js";

export type Action = <Flags extends CommonFlags>(
  kind: string,
  load: () => Promise<Handler<Flags>>,
) => (this: Command) => Promise<void>;

export const SKILL_HELP = "a skill's name, its folder or its SKILL.md";
export const DIR_HELP = "where skills and cases are looked for";
export const OUT_HELP = 'where runs and the trial cache are kept (default: "runs")';
export const JSON_HELP = "print one JSON document and nothing else";
export const DRY_RUN_HELP = "show the trials and the price, and call no model";
export const VERBOSE_HELP = "show everything, and not only what fits one screen";

export const number = (text: string): number => (text.trim() === "" ? Number.NaN : Number(text));
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
export const example = (...lines: string[]): string =>
  `\nExample:\n${lines.map((line) => `  ${line}`).join("\n")}`;

export const minF1 = (): Option =>
  new Option("--min-f1 <n>", "fail if a skill's F1 is lower").argParser(number);
export const maxFalseTriggerRate = (): Option =>
  new Option("--max-false-trigger-rate <n>", "fail if a skill's false-trigger rate is higher").argParser(
    number,
  );

export const maxBroken = (change: string): Option =>
  new Option("--max-broken <n>", `${change} more than this many cases, over all skills`).argParser(number);

export function withScopeOptions(command: Command): Command {
  return command
    .option("--dir <path>", DIR_HELP, ".")
    .option("--cases <file>", "a case file to use in place of those found");
}

export function withSiblingOptions(command: Command): Command {
  return command
    .option(
      "--siblings <path>",
      "also offer the agent every skill under this path, as a sibling; repeats",
      repeated,
    )
    .option("--exclude <name>", "do not offer this sibling; repeats", repeated);
}

export function withProposerOptions(command: Command, role: string): Command {
  return command
    .addOption(
      new Option("--proposer <name>", `who ${role} (default: the agent's provider, else local)`).choices(
        PROPOSERS,
      ),
    )
    .option("--proposer-model <model>", "the proposer's model (default: the agent's)");
}

export function withPriceOptions(command: Command): Command {
  return command
    .option("--max-cost-usd <n>", "stop before the models have cost more", number)
    .option("--price <in,out>", "dollars a million tokens, in place of the list price", (text) =>
      text.split(",").map(number),
    );
}

export function withCostOptions(command: Command): Command {
  return withPriceOptions(command)
    .option(
      "--max-trials <n>",
      `stop at this many trials, paid proposals and calls for drafts (a paid agent's default: ${DEFAULTS.paidTrials})`,
      number,
    )
    .option("--no-cache", "neither use nor add to the trials of earlier runs");
}

export function withAgentOptions(command: Command, byDefault: string, heading = "Options:"): Command {
  withSiblingOptions(command)
    .optionsGroup(heading)
    .option(
      "--agent <name[:model]>",
      `what decides which skills to load: ${AGENTS.join(", ")}; repeats, except in optimize (default: ${byDefault})`,
      repeated,
    )
    .option(
      "--model <model>",
      'the agent\'s model, for local a folder or "keywords"; repeats like --agent',
      repeated,
    );
  return withConnectionOptions(command);
}

export function withConnectionOptions(command: Command): Command {
  return command
    .option("--base-url <url>", "the model's server")
    .option("--agent-command <command>", "the agent's program (default: its name, on the PATH)");
}

/** `each` is what is tried, such as "each case". */
export function withTrialOptions(command: Command, each: string): Command {
  command
    .option(
      "--installed",
      "also offer the skills that your agent has installed, and follow its project settings",
    )
    .option("--no-installed", "do not, whatever the config file says");
  return withAgentOptions(command, "local", "Agent and trials:")
    .option("--fixture <dir>", "a sample project that each trial of an agent's program starts in a copy of")
    .option("-k, --runs <n>", `how often to try ${each}; local tries it once`, number, DEFAULTS.runs)
    .option("--concurrency <n>", "trials at a time", number, DEFAULTS.concurrency)
    .option("--timeout <seconds>", "the time allowed for a trial", number, DEFAULTS.timeout)
    .option("--max-turns <n>", `the turns in which a load counts (default: ${DEFAULTS.maxTurns})`, number);
}

export function withRunOptions(command: Command): Command {
  withTrialOptions(withScopeOptions(command.optionsGroup("Skills and cases:")), "each case")
    .option(
      "--threshold <share>",
      "the share of a case's trials that must load the skill",
      number,
      DEFAULTS.threshold,
    )
    .option("--seed <n>", "decides which cases are held out", number, DEFAULTS.seed)
    .optionsGroup("Cost:")
    .option("--dry-run", DRY_RUN_HELP);
  return withCostOptions(command)
    .optionsGroup("Output:")
    .option("--out <dir>", OUT_HELP)
    .option("--verbose", "also show the plan, every round and candidate, and every case and warning in full")
    .option("--json", JSON_HELP)
    .optionsGroup("Options:");
}
