// What triggerfit reads from environment variables. The command line and the library hand them in.

import { homedir } from "node:os";
import envPaths from "env-paths";
import type { HubOptions } from "../agents/local/model-files.js";
import type { Environment } from "../io/environment.js";
import { WINDOWS } from "../io/process/tree.js";

const userFolders = envPaths("triggerfit", { suffix: "" });

export const stateFolder: string = userFolders.log;

export function variable(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

export function homeFolder(env: Environment): string {
  return env[WINDOWS ? "USERPROFILE" : "HOME"] || homedir();
}

export function hubSettings(
  env: Environment,
  signal: AbortSignal,
  onDownload: (message: string) => void,
): HubOptions {
  const { HF_ENDPOINT, HF_HUB_OFFLINE, TRIGGERFIT_CACHE_DIR } = env;
  return {
    endpoint: HF_ENDPOINT || "https://huggingface.co",
    offline: /^(?:1|on|yes|true)$/i.test(HF_HUB_OFFLINE ?? ""),
    cacheDir: TRIGGERFIT_CACHE_DIR || userFolders.cache,
    env,
    signal,
    onDownload,
  };
}
