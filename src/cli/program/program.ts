// Only commander is loaded here, which keeps `--help` quick. Each command is imported when it runs.
import { createRequire } from "node:module";
import type { Command } from "commander";
import { addCasesCommands } from "./cases.js";
import { addLayerCommands, takesFromConfig } from "./layers.js";
import { type Action, createCommand, example } from "./options.js";
import { addSavedRunCommands } from "./saved-runs.js";
import { addSetUpCommands } from "./set-up.js";
import { addTriggerCommands } from "./triggers.js";

export function createProgram(setExitCode: (code: number) => void): Command {
  const { version } = createRequire(import.meta.url)("../../../package.json");
  const program = createCommand("triggerfit")
    .description("Measure and rewrite the description that decides when an agent loads a skill.")
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText("after", example("triggerfit example", "triggerfit optimize --skill pdf-forms --rounds 5"));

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
      setExitCode(
        await invoke(kind, handler, this.opts(), {
          args: this.processedArgs.flat().filter((arg) => arg !== undefined),
          sources,
        }),
      );
    };
  addTriggerCommands(program.commandsGroup("Triggering:"), action);
  addSavedRunCommands(program.commandsGroup("Saved runs:"), action);
  addSetUpCommands(program.commandsGroup("Getting ready:"), action);
  addCasesCommands(program, action);
  addLayerCommands(program.commandsGroup("Beyond triggering:"), action);
  program.commandsGroup("Help:").helpCommand("help [command]", "show a command's options, and an example");
  return program;
}
