import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Adapter, UserEnvironment } from "../../agents/harness/adapter.js";
import { Harness, type HarnessOptions } from "../../agents/harness/harness.js";
import { InputError } from "../../core/errors.js";
import type { ProgramName } from "../../core/provider-names.js";
import { readSettings } from "../../files/installed/settings.js";
import { renderStagedSkill } from "../../files/skills/staged-skill.js";
import { splitCommand } from "../../io/process/split-command.js";
import type { Context } from "../context.js";
import { homeFolder } from "../environment.js";
import type { ProviderChoice } from "./choices.js";

const ADAPTERS: Record<ProgramName, () => Promise<(user: UserEnvironment) => Adapter>> = {
  claude: async () => (await import("../../agents/claude/adapter.js")).claudeAdapter,
  codex: async () => (await import("../../agents/codex/adapter.js")).codexAdapter,
  copilot: async () => (await import("../../agents/copilot/adapter.js")).copilotAdapter,
  gemini: async () => (await import("../../agents/gemini/adapter.js")).geminiAdapter,
  opencode: async () => (await import("../../agents/opencode/adapter.js")).opencodeAdapter,
};

export async function createHarness(
  name: ProgramName,
  { model, baseUrl, command = name }: ProviderChoice,
  {
    cwd,
    ...rest
  }: Pick<HarnessOptions, "maxTurns" | "fixture" | "server" | "skillOverrides"> & { cwd: string },
  { env, redact }: Context,
): Promise<Harness> {
  const adapter = (await ADAPTERS[name]())({ env, home: homeFolder(env), settings: readSettings });
  return new Harness(adapter, {
    ...rest,
    command: wordsOf(command, cwd),
    model,
    baseUrl,
    textOf: renderStagedSkill,
    redact,
  });
}

/** A path, which may hold spaces, or a command line. The program starts elsewhere, so paths are made absolute. */
function wordsOf(command: string, cwd: string): HarnessOptions["command"] {
  const isPath = (word: string): boolean => /[\\/]/.test(word) && existsSync(resolve(cwd, word));
  const words = isPath(command) ? [command] : splitCommand(command);
  if (!words) throw new InputError("--agent-command has a quote that is never closed. Close it.");
  const [file, ...args] = words.map((word) => (isPath(word) ? resolve(cwd, word) : word));
  if (!file) throw new InputError("--agent-command is empty. Give it the program to start.");
  return [file, ...args];
}
