// Only commander is loaded here, which keeps `--help` quick. Each command is imported when it runs.
import { createRequire } from "node:module";
import type { Command } from "commander";
import { DEFAULTS } from "../core/defaults.js";
import { addLayerCommands, takesFromConfig } from "./layers/commands.js";
import {
  type Action,
  createCommand,
  DIR_HELP,
  example,
  JSON_HELP,
  maxFalseTriggerRate,
  minF1,
  number,
  Option,
  OUT_HELP,
  repeated,
  SKILL_HELP,
  withAgentOptions,
  withConnectionOptions,
  withCostOptions,
  withPriceOptions,
  withProposerOptions,
  withRunOptions,
  withScopeOptions,
  withSiblingOptions,
} from "./options.js";

const GIVEN_TEXTS = ["description", "candidates"];

export function createProgram(setExitCode: (code: number) => void): Command {
  const { version } = createRequire(import.meta.url)("../../package.json");
  const program = createCommand("triggerfit")
    .description("Measure and rewrite the description that decides when an agent loads a skill.")
    .version(version)
    .exitOverride()
    .showHelpAfterError("(add --help for the options)")
    .addHelpText("after", example("triggerfit optimize --skill pdf-forms --rounds 5"));

  const action: Action = (kind, load) =>
    async function (this: Command): Promise<void> {
      const [{ invoke }, handler] = await Promise.all([import("./invocation.js"), load()]);
      const sources = {
        // A stopped run keeps the settings that it began with.
        takes: (name: string) =>
          (name === "out" || !["resume", "apply"].includes(kind)) &&
          takesFromConfig(kind, name, this.opts()) &&
          this.options.some((option) => option.attributeName() === name),
        isTyped: (name: string) => this.getOptionValueSource(name) === "cli",
      };
      setExitCode(await invoke(kind, handler, this.opts(), { args: this.args, sources }));
    };
  addRunCommands(program, action);
  addLayerCommands(program, action);
  addSavedRunCommands(program, action);
  addCasesCommands(program.command("cases").description("work with trigger cases"), action);
  addChecks(program, action);
  return program;
}

function addRunCommands(program: Command, action: Action): void {
  withRunOptions(
    withProposerOptions(
      program
        .command("optimize")
        .description("search for a description that triggers better")
        .option("--skill <skill>", SKILL_HELP)
        .addOption(
          new Option("--all", "every skill that has cases, from the worst up, with one patch").conflicts([
            "skill",
            "candidates",
            "cases",
          ]),
        )
        .option("--shorten", "seek a shorter description with no loss found")
        .option("--rounds <n>", "most rounds of rewriting", number, DEFAULTS.rounds),
      "rewrites",
    )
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
    .addHelpText(
      "after",
      example("triggerfit optimize --skill pdf-forms --rounds 5", "triggerfit optimize --all --shorten"),
    )
    .action(action("optimize", async () => (await import("./optimize.js")).optimizeCommand));

  withRunOptions(
    program
      .command("eval")
      .description("score the present descriptions")
      .option("--skill <skill>", `${SKILL_HELP} (default: every skill with cases)`)
      .addOption(minF1())
      .addOption(maxFalseTriggerRate())
      .option("--baseline <run>", "fail on a drop beyond noise from this run: an id, a folder or a JSON file")
      .addOption(
        new Option("--observations <file>", "score these recorded trials, with no agent").conflicts([
          "agent",
          "agentCommand",
          "baseUrl",
          "fixture",
          "shard",
          "batch",
        ]),
      )
      .option("--shard <i/n>", "run one of n parts, for report to merge")
      .option("--batch", "use Anthropic's Message Batches API, at half price"),
  )
    .addHelpText(
      "after",
      example("triggerfit eval --skill pdf-forms", "triggerfit eval --min-f1 0.7 --baseline baseline.json"),
    )
    .action(action("eval", async () => (await import("./eval.js")).evalCommand));

  withRunOptions(
    program
      .command("compare")
      .description("score descriptions on the same cases, and say if one is better")
      .option("--skill <skill>", `${SKILL_HELP} (default with --against: every edited skill)`)
      .addOption(
        new Option(
          "--against <git-ref>",
          "judge the present description against the one there, and fail if it is worse",
        ).conflicts(GIVEN_TEXTS),
      )
      .addOption(minF1().conflicts(GIVEN_TEXTS))
      .addOption(maxFalseTriggerRate().conflicts(GIVEN_TEXTS))
      .option(
        "--description <text>",
        "a description; repeats. A single one is compared with the present one",
        repeated,
      )
      .addOption(
        new Option("--candidates <file>", "the descriptions, as a JSON array").conflicts("description"),
      ),
  )
    .addHelpText(
      "after",
      example(
        'triggerfit compare --skill pdf-forms --description "Fills in PDF forms."',
        "triggerfit compare --against main",
      ),
    )
    .action(action("compare", async () => (await import("./compare.js")).compareCommand));
}

function addSavedRunCommands(program: Command, action: Action): void {
  program
    .command("report")
    .description("print saved runs in another format, and merge shards")
    .argument("[run...]", "a run's id or folder, or a file that --json printed (default: the latest run)")
    .addOption(
      new Option("--format <name>", "what to print")
        .choices(["text", "json", "markdown", "html", "junit"])
        .default("text"),
    )
    .option("--out <dir>", OUT_HELP)
    .option("--json", "the same as --format json")
    .addHelpText(
      "after",
      example("triggerfit report --format html > report.html", "triggerfit report shard-*.json"),
    )
    .action(action("report", async () => (await import("./report.js")).reportCommand));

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
}

function addCasesCommands(cases: Command, action: Action): void {
  withSiblingOptions(
    withScopeOptions(
      cases
        .command("list")
        .description("show the skills and cases that were found")
        .option("--skill <skill>", `${SKILL_HELP} (default: every skill)`),
    ),
  )
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit cases list --skill pdf-forms"))
    .action(action("cases list", async () => (await import("./cases/list.js")).casesListCommand));

  const generate = cases
    .command("generate")
    .description("draft cases with the proposer's model, or without one write a starter file")
    .requiredOption("--skill <skill>", SKILL_HELP)
    .option("--count <n>", "how many cases to add", number, DEFAULTS.drafts)
    .option("--dir <path>", DIR_HELP, ".")
    .option("--cases <file>", "the file to add to or create (default: the skill's own)");
  withProposerOptions(withSiblingOptions(generate), "drafts")
    .option("--agent <name[:model]>", "the proposer, unless --proposer names another", repeated)
    .option("--model <model>", "the same as --proposer-model")
    .hook("preAction", takeModelForProposer);
  withPriceOptions(withConnectionOptions(generate))
    .option("--dry-run", "show the price, and call no model")
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit cases generate --skill pdf-forms --proposer claude"))
    .action(action("cases generate", async () => (await import("./cases/generate.js")).casesGenerateCommand));

  withScopeOptions(
    cases
      .command("export")
      .description("write the cases for skill-creator or for claude plugin eval")
      .option("--skill <skill>", `${SKILL_HELP} (default: every skill with cases)`),
  )
    .addOption(
      new Option("--format <name>", "the tool that they are for")
        .choices(["skill-creator", "plugin-eval"])
        .default("skill-creator"),
    )
    .option(
      "--to <path>",
      "a folder, or for skill-creator a .json file (default: standard output; for plugin-eval, the plugin's evals/triggers)",
    )
    .option("--force", "replace files that have other content")
    .option("--json", JSON_HELP)
    .addHelpText(
      "after",
      example(
        "triggerfit cases export --skill pdf-forms > ../eval_set.json",
        "triggerfit cases export --format plugin-eval",
      ),
    )
    .action(action("cases export", async () => (await import("./cases/export.js")).casesExportCommand));
}

/** Where no agent runs, the only model is the proposer's. */
function takeModelForProposer(command: Command): void {
  const { model, proposerModel = model } = command.opts();
  if (model === undefined) return;
  command.setOptionValueWithSource("proposerModel", proposerModel, "cli").setOptionValue("model", undefined);
}

function addChecks(program: Command, action: Action): void {
  withSiblingOptions(
    program
      .command("lint")
      .description("check skills and cases against the specification and the clients, at no cost")
      .option("--skill <skill>", `${SKILL_HELP} (default: every skill)`)
      .option("--dir <path>", DIR_HELP, "."),
  )
    .option("--disable <rule>", "leave a rule out; repeats", repeated)
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit lint", "triggerfit lint --disable unknown-field"))
    .action(action("lint", async () => (await import("./lint.js")).lintCommand));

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
}
