// Commands for the user to copy, which work from the folder that this one was given in.

import { shellWords } from "../../core/text.js";
import { configFor } from "../../files/config-file.js";
import { shown } from "../../files/paths.js";
import type { JobOptions } from "../../files/runs/job.js";
import { programName, redact, typedArgs } from "../environment.js";

/** What the flags selected. `skill` is as --skill takes it, and the others but `exclude` are paths. */
export interface Selection {
  dir: string;
  skill?: string | readonly string[] | null | undefined;
  cases?: string | null | undefined;
  siblings?: readonly string[] | undefined;
  exclude?: readonly string[] | undefined;
}

const MAY_HOLD_A_KEY = /^--(?:agent-command|base-url)(?:=|$)/;

export function commandLine(...args: string[]): string {
  const hidden = args.map((arg, index) =>
    [arg, args[index - 1] ?? ""].some((word) => MAY_HOLD_A_KEY.test(word)) ? redact(arg) : arg,
  );
  return `${programName} ${shellWords(...hidden)}`;
}

export function selectionArgs({ dir, skill, cases, siblings = [], exclude = [] }: Selection): string[] {
  return [
    ...flag("--dir", shown(dir) === "." ? null : shown(dir)),
    ...[skill].flat().flatMap((one) => flag("--skill", one)),
    ...flag("--cases", cases && shown(cases)),
    ...siblings.flatMap((path) => flag("--siblings", shown(path))),
    ...exclude.flatMap((name) => flag("--exclude", name)),
  ];
}

/** So that a step which is meant to be free stays free, where the config file names a paid agent or proposer. */
export function localArgs(dir: string, ...roles: ("agent" | "proposer")[]): string[] {
  const config = configFor(dir);
  return roles.flatMap((role) => flag(`--${role}`, config[role] && "local"));
}

export function agentArgs({ agent, model, baseUrl, agentCommand }: JobOptions, dir: string): string[] {
  return [
    ...(agent === "local" ? localArgs(dir, "agent") : ["--agent", agent]),
    ...flag("--model", model),
    ...flag("--base-url", baseUrl),
    ...flag("--agent-command", agentCommand),
  ];
}

/** Nothing without a value. A value that looks like a flag is tied to its own. */
export function flag(name: string, value: string | null | undefined): string[] {
  if (!value) return [];
  return value.startsWith("-") ? [`${name}=${value}`] : [name, value];
}

/** A path that cannot be taken for a name or a flag. */
export function asArgument(path: string): string {
  const text = shown(path);
  return text === "." || /^[^-].*[\\/]|^\//.test(text) ? text : `./${text}`;
}

/** The command that was typed, less one flag. */
export function typedCommand(without = ""): string {
  return commandLine(...typedArgs.filter((arg) => arg !== without));
}
