// The flags of `example`, `lint` and `doctor`.

import { Argument, type Command } from "commander";
import { EXAMPLE_FOLDER, EXAMPLE_SUITES } from "../../core/defaults.js";
import {
  type Action,
  DIR_HELP,
  example,
  JSON_HELP,
  repeated,
  SKILL_HELP,
  VERBOSE_HELP,
  withAgentOptions,
  withSiblingOptions,
} from "./options.js";

export function addSetUpCommands(program: Command, action: Action): void {
  program
    .command("example")
    .description("copy skills with cases here, for a first try")
    .addArgument(new Argument("[suite]", "which of them").choices(EXAMPLE_SUITES).default(EXAMPLE_SUITES[0]))
    .option("--to <dir>", "a new or empty folder", EXAMPLE_FOLDER)
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit example", "triggerfit example parcels --to parcels"))
    .action(action("example", async () => (await import("../commands/example.js")).exampleCommand));

  withSiblingOptions(
    program
      .command("lint")
      .description("check skills and cases against the specification and the clients, at no cost")
      .option("--skill <skill>", `${SKILL_HELP} (default: every skill)`)
      .option("--dir <path>", DIR_HELP, "."),
  )
    .option("--disable <rule>", "leave a rule out; repeats", repeated)
    .option("--verbose", VERBOSE_HELP)
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit lint", "triggerfit lint --disable unknown-field"))
    .action(action("lint", async () => (await import("../commands/lint.js")).lintCommand));

  withAgentOptions(
    program
      .command("doctor")
      .description("find out why a skill does not load: what your agent lists of it, at no cost")
      .option("--skill <skill>", `${SKILL_HELP} (default: every skill)`)
      .option("--dir <path>", DIR_HELP, "."),
    "every agent's program on the PATH",
  )
    .option("--verbose", VERBOSE_HELP)
    .option("--json", JSON_HELP)
    .addHelpText("after", example("triggerfit doctor --agent claude"))
    .action(action("doctor", async () => (await import("../commands/doctor.js")).doctorCommand));
}
