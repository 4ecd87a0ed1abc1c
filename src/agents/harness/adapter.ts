// All that the harness needs to know about one agent's program: how to stage, start and read it.

import type { Entry, Visibility } from "../../core/listing.js";
import type { SourcedSkill, Standing } from "../../core/ports.js";
import type { Environment } from "../../processes/run.js";
import type { Usage } from "../prices.js";

export type StagedSkill = SourcedSkill;

/** The user's own set-up, from which an adapter takes the login and the choice of model, and nothing else. */
export interface User {
  env: Environment;
  home: string;
  /** A settings file in JSON or TOML. One that does not exist is empty. */
  settings(path: string): Record<string, unknown>;
}

export interface Stage {
  /** The private folder. The program starts in its subfolder `project`. */
  root: string;
  skills: readonly StagedSkill[];
  /** The skill at whose load the program will be ended. */
  target: StagedSkill | null;
  model: string | undefined;
  maxTurns: number;
  /** A server in place of the user's own. With `isDummy` it is ours, and nothing may be sent elsewhere. */
  server: { url: string; isDummy: boolean; withoutLogin?: boolean } | null;
  /** For a question: what takes the place of the agent's own instructions and tools, where it can. */
  system: string | null;
}

export interface Launch {
  args: string[];
  env: Environment;
  /** Texts to write, and the user's files to link to, by their paths under `root`. */
  files: Record<string, string>;
  links?: Record<string, string>;
  /** Paths that exist while the program renews the user's login. It is let finish that. */
  loginLocks?: readonly string[];
}

/** What a line of the program's output can mean. */
export type Signal =
  | { type: "model"; name: string }
  | { type: "skill"; name: string }
  | { type: "file"; path: string }
  | { type: "command"; line: string }
  | { type: "tool-output"; text: string }
  | { type: "text"; text: string }
  /** What one request has used so far. Until it is `final`, its output is not counted. */
  | { type: "usage"; request: string; model: string; usage: Usage; final: boolean; bySubagent: boolean }
  /** The model has called its tools, and will be asked again. */
  | { type: "turn" }
  | { type: "end" }
  | { type: "failure"; error: Error };

export interface Reader {
  event(event: unknown): Signal[];
  errorLine?(line: string): Signal[];
  /** What it has written elsewhere since the last call. */
  poll?(): Signal[];
}

export type Login = Omit<Standing, "version">;

export interface Adapter {
  /** Of the agent, and of its program. */
  name: string;
  product: string;
  npmPackage: string;
  /** Whether it tells each request's usage as it goes, so that a trial that is cut short has a cost. */
  reportsUsage: boolean;
  /** The user's settings that a trial takes over. Trials are not reused once these have changed. */
  carried: object;

  /** Where a skill's folder goes, under `root`. */
  placeOf(skill: StagedSkill): string;
  /** The name that it is listed under, then any other that loads it. */
  namesOf(skill: StagedSkill): [string, ...string[]];

  launch(stage: Stage): Launch;
  /** `ask` runs the program with other arguments, in the set-up of a trial, and gives all that it prints. */
  login(
    ask: (args: string[]) => Promise<string>,
    baseUrl: string | undefined,
    model: string | undefined,
  ): Promise<Login>;
  /** The input that asks a question, with `system` in it unless `launch` has passed that on. */
  question(system: string, prompt: string): string;

  reader(query: string, stage: Pick<Stage, "root" | "skills">): Reader;
  /** The list of skills in the text of a request. */
  entriesIn(request: string): Entry[];
  causeOf(skill: StagedSkill, visibility: Exclude<Visibility, "shown">): string;
}

export const PROJECT = "project";
export const DUMMY_KEY = "triggerfit-dummy-key";
