import { spawnSync } from "node:child_process";

/** A clone's own settings must not start a program. */
export function git(cwd: string, ...args: string[]): string | null {
  const { status, stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return status === 0 ? stdout : null;
}
