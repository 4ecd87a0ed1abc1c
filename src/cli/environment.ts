import { homedir } from "node:os";
import envPaths from "env-paths";
import type { Hub } from "../agents/local/model-files.js";
import { type Redact, redactor, secretsIn } from "../core/secrets.js";

const userFolders = envPaths("triggerfit", { suffix: "" });

export const stateFolder: string = userFolders.log;

/** How to start this program again: after npx or npm run, it is not on the PATH. */
export const programName: string = process.env.npm_command ? "npx triggerfit" : "triggerfit";

export const typedArgs: readonly string[] = process.argv.slice(2);

/** An agent's program inherits the environment, and may print any secret in it. */
export const redact: Redact = redactor(secretsIn(process.env));

export function hubSettings(signal: AbortSignal, onDownload: (message: string) => void): Hub {
  const { HF_ENDPOINT, HF_HUB_OFFLINE, TRIGGERFIT_CACHE_DIR } = process.env;
  return {
    endpoint: HF_ENDPOINT || "https://huggingface.co",
    offline: /^(?:1|on|yes|true)$/i.test(HF_HUB_OFFLINE ?? ""),
    cacheDir: TRIGGERFIT_CACHE_DIR || userFolders.cache,
    env: process.env,
    signal,
    onDownload,
  };
}

export function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** For the agents' programs, which each take a part of it. */
export function userEnvironment(): { env: NodeJS.ProcessEnv; home: string } {
  return { env: { ...process.env }, home: homedir() };
}
