import { join } from "node:path";
import type { Launch } from "../harness/adapter.js";
import type { Replica } from "../harness/replica.js";
import type { ClaudeConfig } from "./user-config.js";

/** Turns the launch of a trial into one that reads the replica's skills and settings. */
export function inReplica(trial: Launch, config: ClaudeConfig, replica: Replica): Launch {
  const inFolder = (name: string): string => replica.copyOf(join(config.folder, name));
  return {
    ...trial,
    args: [
      ...trial.args.map((arg) => (arg === "user,project" ? "user,project,local" : arg)),
      ...replica.plugins.flatMap((plugin) => ["--plugin-dir", plugin]),
    ],
    env: { ...trial.env, ...config.listing.env, CLAUDE_CONFIG_DIR: replica.copyOf(config.folder) },
    files: {
      [inFolder("settings.json")]: JSON.stringify({
        ...config.settings,
        ...replica.settingsOf(join(config.folder, "settings.json")),
        disableAllHooks: true,
        autoMemoryEnabled: false,
        disableSkillShellExecution: true,
      }),
      [inFolder(".claude.json")]: JSON.stringify({ ...config.account, ...config.listing.account }),
    },
  };
}
