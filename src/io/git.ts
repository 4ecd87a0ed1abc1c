// Every call of git goes through here.

import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import type { Environment } from "./environment.js";

export interface GitOptions {
  /** The folder that git works in. */
  cwd: string;
  /** Its whole environment. Nothing is inherited. */
  env: Environment;
  input?: string | Buffer;
  timeoutMs?: number;
}

/** It does not throw. The output is bytes, since a file in a repository need not be text. */
export function runGit(
  args: readonly string[],
  { cwd, env, input, timeoutMs }: GitOptions,
): SpawnSyncReturns<Buffer> {
  // A cloned repository's settings could name a program as its file system monitor.
  return spawnSync("git", ["-C", resolve(cwd), "-c", "core.fsmonitor=false", ...args], {
    // Windows, and a PATH with "." in it, would run a "git" that lies in the repository.
    cwd: dirname(process.execPath),
    env,
    input,
    timeout: timeoutMs,
    maxBuffer: Infinity,
  });
}

/** What git prints, or null if it fails or is not installed. */
export function gitOutput(args: readonly string[], options: GitOptions): string | null {
  const { status, stdout } = runGit(args, options);
  return status === 0 ? stdout.toString() : null;
}
