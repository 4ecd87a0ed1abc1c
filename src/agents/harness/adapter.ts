// All that the harness needs to know about one agent's program: how to stage, start and read it.

import type { ProviderStatus, SourcedSkill } from "../../core/ports.js";
import type { SkillOverrides } from "../../core/skills/installed.js";
import type { ListingEntry, Visibility } from "../../core/skills/listing.js";
import type { Environment } from "../../io/environment.js";
import type { Usage } from "../prices.js";
import type { ReplyEvent } from "../trial/reply.js";
import type { Replica } from "./replica.js";

export type StagedSkill = SourcedSkill;

/** The user's own set-up, from which an adapter takes the login and the choice of model, and nothing else. */
export interface UserEnvironment {
  env: Environment;
  home: string;
  /** A settings file in JSON or TOML. One that does not exist is empty. */
  settings(path: string): Record<string, unknown>;
}

/** What one session of the program is to be given. */
export interface SessionSetup {
  /** The private folder. The program starts in its subfolder `project`. */
  root: string;
  skills: readonly StagedSkill[];
  /** The skill at whose load the program will be ended. */
  target: StagedSkill | null;
  model: string | undefined;
  maxTurns: number;
  skillOverrides?: SkillOverrides | undefined;
  /** A server in place of the user's own. With `isDummy` it is ours, and nothing may be sent elsewhere. */
  server: { url: string; isDummy: boolean; withoutLogin?: boolean } | null;
  /** For a question: what takes the place of the agent's own instructions and tools, where it can. */
  system: string | null;
}

export interface Launch {
  args: string[];
  env: Environment;
  /** Texts to write, and the user's files to copy or to link to, by their paths under `root`, relative or absolute. */
  files: Record<string, string>;
  copies?: Record<string, string>;
  links?: Record<string, string>;
  /** Paths that exist while the program renews the user's login. It is not ended before it has finished that. */
  loginLocks?: readonly string[];
}

/** The program's output, in the same form for every program. */
export type AgentEvent =
  | ReplyEvent
  /** `commands` are the program's own, which a query can run and which are no skills. */
  | { type: "model"; name: string; commands?: string[] }
  /** A skill that the query itself has called. */
  | { type: "skill"; name: string }
  | { type: "tool-output"; text: string }
  /** What one request has used so far. Until it is `final`, its output is not counted. */
  | { type: "usage"; request: string; model: string; usage: Usage; final: boolean; bySubagent: boolean }
  /** The model has called its tools, and will be asked again. */
  | { type: "turn" }
  | { type: "end" }
  /** With `isRetried`, the program is about to try again by itself. */
  | { type: "failure"; error: Error; isRetried?: boolean };

export interface OutputReader {
  event(event: unknown): AgentEvent[];
  errorLine?(line: string): AgentEvent[];
  /** What it has written elsewhere since the last call. */
  poll?(): AgentEvent[];
}

export interface AvailableCommands {
  skills: readonly StagedSkill[];
  /** The names of the program's own skills, and of its other commands. */
  others: readonly string[];
  commands: readonly string[];
}

export type LoginStatus = Omit<ProviderStatus, "version">;

export interface Adapter {
  /** The name of the agent, which is also its command. */
  name: string;
  displayName: string;
  npmPackage: string;
  /** Whether it reports each request's usage as it goes, so that a trial that is cut short has a cost. */
  reportsUsage: boolean;
  /** The user's settings that a trial inherits. Trials are not reused once these have changed. */
  inheritedSettings: object;
  /** Keys in those settings, which must not be saved. */
  secrets?: readonly string[];
  /** Its tools that load a skill, and that read a file. */
  tools: { skill?: string; read?: string };

  /** Where a skill's folder goes, under `root`. */
  placeOf(skill: StagedSkill): string;
  /** The name that it is listed under, then any other that loads it. */
  namesOf(skill: StagedSkill): [string, ...string[]];

  launch(setup: SessionSetup): Launch;
  /** Like `launch`, with the replica as the user's home and project. The server is always a dummy. */
  launchInReplica(setup: SessionSetup, replica: Replica): Launch;
  /** Finds its version in the text of a request, if its User-Agent does not give that. */
  versionInRequest?: RegExp;
  /** `ask` runs the program with other arguments, in the set-up of a trial, and gives all that it prints. */
  login(
    ask: (args: string[]) => Promise<string>,
    baseUrl: string | undefined,
    model: string | undefined,
  ): Promise<LoginStatus>;
  /** The model of a user who has named none, where a session against our own server would not show it. */
  defaultModel?(ask: (args: string[]) => Promise<string>): Promise<string | undefined>;
  /** The input for a query that could be taken for one of the program's own commands. It throws if there is none. */
  inputFor?(query: string, offered: AvailableCommands): string;
  /** The input that asks a question, with `system` in it unless `launch` has passed that on. */
  question(system: string, prompt: string): string;

  reader(query: string, setup: Pick<SessionSetup, "root" | "skills">): OutputReader;
  /** The list of skills in the text of a request. */
  parseListing(request: string): ListingEntry[];
  /** Why the program does not list the skill whole, with the cure. */
  explainVisibility(skill: StagedSkill, visibility: Exclude<Visibility, "shown">): string;
}

export const PROJECT = "project";
export const DUMMY_KEY = "triggerfit-dummy-key";
