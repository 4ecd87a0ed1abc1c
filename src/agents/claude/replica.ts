import { join } from "node:path";
import { omitMatching } from "../../util/objects.js";
import type { Launch } from "../harness/adapter.js";
import type { Replica } from "../harness/replica.js";
import type { ClaudeConfig } from "./user-config.js";

/** They would keep out the user's local settings, and their rules that deny skills. No tool is ever called here. */
const LEFT_OUT = ["--setting-sources", "--managed-settings"];

/** Turns the launch of a trial into one that reads the replica's skills and settings. */
export function inReplica(trial: Launch, config: ClaudeConfig, replica: Replica): Launch {
  const inFolder = (name: string): string => replica.copyOf(join(config.folder, name));
  return {
    ...trial,
    args: [
      ...withoutFlags(trial.args, LEFT_OUT),
      ...replica.plugins.flatMap((plugin) => ["--plugin-dir", plugin]),
    ],
    env: { ...trial.env, ...replica.variables, CLAUDE_CONFIG_DIR: replica.copyOf(config.folder) },
    files: {
      [inFolder("settings.json")]: JSON.stringify({
        // The replica has these, unless Claude Code would pass over the file that they stand in.
        ...omitMatching(config.settings, /^(?:model|disableBundledSkills|skillListing\w+)$/),
        ...replica.settingsOf(join(config.folder, "settings.json")),
        disableAllHooks: true,
        autoMemoryEnabled: false,
        disableSkillShellExecution: true,
      }),
      [inFolder(".claude.json")]: JSON.stringify({ ...config.account, ...config.usage }),
    },
  };
}

function withoutFlags(args: readonly string[], flags: readonly string[]): string[] {
  return args.filter((arg, index) => !flags.includes(arg) && !flags.includes(args[index - 1] ?? ""));
}
