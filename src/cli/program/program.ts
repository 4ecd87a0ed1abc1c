// Only commander is loaded here, which keeps `--help` quick. Each command is imported when it runs.
import { createRequire } from "node:module";
import type { Command } from "commander";
import { addCasesCommands } from "./cases.js";
import { addChecks } from "./checks.js";
import { addLayerCommands, takesFromConfig } from "./layers.js";
import { type Action, createCommand, example } from "./options.js";
import { addSavedRunCommands } from "./saved-runs.js";
import { addTriggerCommands } from "./triggers.js";

export function createProgram(setExitCode: (code: number) => void): Command {
  const { version } = createRequire(import.meta.url)("../../../package.json");
  const program = createCommand("triggerfit")
    .description("Measure and rewrite the description that decides when an agent loads a skill.")
    .version(version)
    .exitOverride()
    .showHelpAfterError("(add --help for the options)")
    .addHelpText("after", example("triggerfit optimize --skill pdf-forms --rounds 5"));

  const action: Action = (kind, load) =>
    async function (this: Command): Promise<void> {
      const [{ invoke }, handler] = await Promise.all([import("../invocation.js"), load()]);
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
  addTriggerCommands(program, action);
  addLayerCommands(program, action);
  addSavedRunCommands(program, action);
  addCasesCommands(program.command("cases").description("work with trigger cases"), action);
  addChecks(program, action);
  return program;
}
