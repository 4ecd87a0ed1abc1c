// Only commander is loaded here, which keeps `--help` quick. Each command is imported when it runs.
import { createRequire } from "node:module";
import type { Command } from "commander";
import { DEFAULTS } from "../core/defaults.js";
import { AGENTS, PROPOSERS } from "../core/provider-names.js";
import type { CommonFlags } from "./flags.js";
import type { Handler } from "./invocation.js";

const require = createRequire(import.meta.url);
// commander is CommonJS: `import` would first scan its source for exports, at every start.
const { Option, createCommand }: typeof import("commander") = require("commander");

const SKILL_HELP = "a skill's name, its folder or its SKILL.md";
const DIR_HELP = "where skills and cases are looked for";
const OUT_HELP = 'where runs and the trial cache are kept (default: "runs")';
const JSON_HELP = "print one JSON document and nothing else";

const number = (text: string): number => (text.trim() === "" ? Number.NaN : Number(text));
const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const example = (...lines: string[]): string => `\nExample:\n${lines.map((line) => `  ${line}`).join("\n")}`;

export function createProgram(setExitCode: (code: number) => void): Command {
  const { version } = require("../../package.json");
  const program = createCommand("triggerfit")
    .description("Measure and rewrite the description that decides when an agent loads a skill.")
    .version(version)
    .exitOverride()
    .showHelpAfterError("(add --help for the options)")
    .addHelpText("after", example("triggerfit optimize --skill pdf-forms --rounds 5"));

  const action = <Flags extends CommonFlags>(kind: string, load: () => Promise<Handler<Flags>>) =>
    async function (this: Command): Promise<void> {
      const [{ invoke }, handler] = await Promise.all([import("./invocation.js"), load()]);
      setExitCode(await invoke(kind, handler, this.opts<Flags>(), this.args));
    };

  withRunOptions(
    program
      .command("optimize")
      .description("search for a description that triggers better")
      .requiredOption("--skill <skill>", SKILL_HELP)
      .option("--rounds <n>", "most rounds of rewriting", number, DEFAULTS.rounds)
      .addOption(
        new Option("--proposer <name>", "who rewrites (default: the agent's provider, else local)").choices(
          PROPOSERS,
        ),
      )
      .option("--proposer-model <model>", "the proposer's model (default: the agent's)")
      .addOption(
        new Option(
          "--candidates <file>",
          "a JSON array of descriptions to try, in place of a proposer's",
        ).conflicts(["proposer", "proposerModel"]),
      )
      .option("--keep <text>", "text that every candidate must hold; repeats", repeated)
      .option("--max-length <n>", "a candidate's greatest length", number, DEFAULTS.maxLength)
      .option("--exhaustive", "run all trials of every case, with no early stopping")
      .option("--write", "write a kept rewrite into SKILL.md"),
  )
    .addHelpText("after", example("triggerfit optimize --skill pdf-forms --rounds 5"))
    .action(action("optimize", async () => (await import("./optimize.js")).optimizeCommand));

  withRunOptions(
    program
      .command("eval")
      .description("score the present descriptions")
      .option("--skill <skill>", `${SKILL_HELP} (default: every skill with cases)`),
  )
    .addHelpText("after", example("triggerfit eval --skill pdf-forms"))
    .action(action("eval", async () => (await import("./eval.js")).evalCommand));

  withRunOptions(
    program
      .command("compare")
      .description("score descriptions on the same cases, and say if one is better")
      .requiredOption("--skill <skill>", SKILL_HELP)
      .option(
        "--description <text>",
        "a description; repeats. A single one is compared with the present one",
        repeated,
      )
      .addOption(
        new Option("--candidates <file>", "the descriptions, as a JSON array").conflicts("description"),
      ),
  )
    .addHelpText("after", example('triggerfit compare --skill pdf-forms --description "Fills in PDF forms."'))
    .action(action("compare", async () => (await import("./compare.js")).compareCommand));

  withCostOptions(
    program
      .command("resume")
      .description("go on with a run that was stopped; its limits count all that it has used")
      .argument("[run]", "a run's id or folder (default: the latest)")
      .option("--concurrency <n>", "trials at a time (default: as before)", number)
      .option("--timeout <seconds>", "the time allowed for a trial (default: as before)", number)
      .option("--base-url <url>", "the server, if it has moved")
      .option("--agent-command <command>", "the agent's program, if it has moved or held a key"),
  )
    .option("--out <dir>", OUT_HELP)
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit resume", "triggerfit resume --max-trials 2000"))
    .action(action("resume", async () => (await import("./resume.js")).resumeCommand));

  program
    .command("apply")
    .description("write a run's winner into SKILL.md")
    .argument("[run]", "a run's id or folder (default: the latest optimize run)")
    .option("--unproven", "accept a leader that did not meet the keep rule")
    .option("--dir <path>", "where the skills are now, if they have moved")
    .option("--out <dir>", OUT_HELP)
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit apply"))
    .action(action("apply", async () => (await import("./apply.js")).applyCommand));

  withScopeOptions(
    program
      .command("cases")
      .description("work with trigger cases")
      .command("list")
      .description("show the skills and cases that were found")
      .option("--skill <skill>", `${SKILL_HELP} (default: every skill)`),
  )
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit cases list --skill pdf-forms"))
    .action(action("cases list", async () => (await import("./cases-list.js")).casesListCommand));

  withAgentOptions(
    program
      .command("doctor")
      .description("check an agent's version and login, and show what it lists of each skill, at no cost")
      .option("--skill <skill>", `${SKILL_HELP} (default: every skill)`)
      .option("--dir <path>", DIR_HELP, "."),
    "every agent's program on the PATH",
  )
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit doctor --agent claude"))
    .action(action("doctor", async () => (await import("./doctor.js")).doctorCommand));

  return program;
}

function withScopeOptions(command: Command): Command {
  return command
    .option("--dir <path>", DIR_HELP, ".")
    .option("--cases <file>", "a case file to use in place of those found");
}

function withCostOptions(command: Command): Command {
  return command
    .option(
      "--max-trials <n>",
      `stop at this many trials and paid proposals (a paid agent's default: ${DEFAULTS.paidTrials})`,
      number,
    )
    .option("--max-cost-usd <n>", "stop before the agent and the proposer have cost more", number)
    .option("--price <in,out>", "dollars a million tokens, in place of the list price", (text) =>
      text.split(",").map(number),
    )
    .option("--no-cache", "neither use nor add to the trials of earlier runs");
}

function withAgentOptions(command: Command, byDefault: string): Command {
  return command
    .option("--siblings <path>", "also offer every skill under this path; repeats", repeated)
    .option("--exclude <name>", "leave a sibling out; repeats", repeated)
    .option(
      "--agent <name[:model]>",
      `what decides which skills to load: ${AGENTS.join(", ")}; repeats, except in optimize (default: ${byDefault})`,
      repeated,
    )
    .option(
      "--model <model>",
      'the agent\'s model, for local a folder or "keywords"; repeats like --agent',
      repeated,
    )
    .option("--base-url <url>", "the model's server")
    .option("--agent-command <command>", "the agent's program (default: its name, on the PATH)");
}

function withRunOptions(command: Command): Command {
  withAgentOptions(withScopeOptions(command), "local")
    .option("--fixture <dir>", "a sample project that each trial of an agent's program starts in a copy of")
    .option("-k, --runs <n>", "trials a case; local runs one", number, DEFAULTS.runs)
    .option(
      "--threshold <share>",
      "the share of a case's trials that must load the skill",
      number,
      DEFAULTS.threshold,
    )
    .option("--seed <n>", "decides the split", number, DEFAULTS.seed)
    .option("--concurrency <n>", "trials at a time", number, DEFAULTS.concurrency)
    .option("--timeout <seconds>", "the time allowed for a trial", number, DEFAULTS.timeout)
    .option("--max-turns <n>", `the turns in which a load counts (default: ${DEFAULTS.maxTurns})`, number)
    .option("--dry-run", "show the trials and the price, and call no model");
  return withCostOptions(command).option("--out <dir>", OUT_HELP).option("--json", JSON_HELP);
}
