import which from "which";
import type { Environment } from "../environment.js";
import { WINDOWS } from "./tree.js";

/** Whether an executable file of this name is on the PATH of `env`. */
export function isOnPath(program: string, env: Environment): boolean {
  const options = { path: searchPathOf(env), pathExt: variableIn(env, "PATHEXT") };
  return which.sync(program, { ...options, nothrow: true }) !== null;
}

export function searchPathOf(env: Environment): string {
  return variableIn(env, "PATH") ?? "";
}

/** Windows ignores the letter case of a name, and usually writes "Path". A copy of the environment does not. */
function variableIn(env: Environment, name: string): string | undefined {
  return env[(WINDOWS && Object.keys(env).find((other) => other.toUpperCase() === name)) || name];
}
