// What one agent's program reads when it starts in the user's project: where it looks for skills, and its settings.

import type { Diagnostic } from "../../core/diagnostics.js";
import type { SkillOverrides } from "../../core/skills/installed.js";
import type { ReplicaContents, SettingsFile } from "../../core/skills/replica.js";
import type { Scope } from "../../core/skills/scope.js";
import type { Environment } from "../../io/environment.js";
import type { SkillEntry } from "../skills/finder.js";
import type { Cause } from "./cause.js";

/** Where the user starts the program. */
export interface UserPlace {
  env: Environment;
  home: string;
  cwd: string;
  /** For a settings file that the program would pass over. */
  warn?(message: string): void;
}

/** A folder in which the program looks for skills. It need not exist. */
export interface SkillsFolder {
  path: string;
  scope: Scope;
  plugin?: string;
  /** How many folders down it finds a SKILL.md: 1 for `path/NAME/SKILL.md`, and 0 if `path` is itself a skill. */
  depth: number;
  /** The names of the folders in it that are not searched, if not `.git` and `node_modules`. */
  unread?: readonly string[];
  /** Why nothing in it is listed, as for a plugin that is turned off. */
  off?: Cause | undefined;
}

/** A SKILL.md in such a folder, at any depth. `path` is as the program finds it, with no link resolved. */
export interface FoundSkill extends Omit<SkillEntry, "folders"> {
  folder: SkillsFolder;
  /** It is not installed yet, and is judged as the copy that an installer would make: a file, never a link. */
  isCopied?: boolean;
}

/** A Claude Code plugin. A replica loads it from a folder, since a marketplace could download or run something. */
export interface LoadedPlugin {
  root: string;
  /** Its name, and where its skills lie. Null if it is turned off, or would be refused. */
  manifest: Record<string, unknown> | null;
  folders: SkillsFolder[];
  commands: string[];
}

export interface ProgramSetUp {
  /** Of two skills with one name, that of the earlier folder wins. */
  folders: SkillsFolder[];
  /** Whether it lists both all the same. */
  listsNamesakes: boolean;
  /** Whether it reads them at the same time, so that the other one sometimes wins. */
  mayPickEither?: boolean;
  /** Whether a skill that is hidden for this cause still wins over a later one of its name. */
  keepsName?(cause: Cause): boolean;
  /** The folder of the project to install a skill in. */
  installFolder: string;
  listedAs(skill: FoundSkill): string;
  /** What the program's own rules and settings do to the skill. Depth, namesakes and `off` are judged for it. */
  causeOf(skill: FoundSkill): Cause | null;
  /** The plugin that a skill would be installed with, given its SKILL.md. */
  pluginOf?(path: string): LoadedPlugin | null;
  /** What is worth knowing of a skill that is listed all the same. */
  adviceOn?(skill: FoundSkill): string[];
  /** What keeps the model from loading any skill, though they are listed. */
  faults?: Diagnostic[];
  /** The model that the project's settings name, if nothing of the user's wins over it. */
  projectModel?: string | undefined;
  /** Claude Code's `skillOverrides` that are in effect, and what they do to the skill that is listed as `name`. */
  overrides?: { values: SkillOverrides; causeOf(name: string): Cause | null };

  // The rest is for the replica, beside the skills in `folders`.

  /** Only the fields that decide what is listed. None may name a program to run, a server or a key. */
  settings: SettingsFile[];
  /** Variables of the environment, under the same rule. A path in one is changed to that of its copy. */
  variables?: Record<string, string>;
  /** Other files that shape the list and can run nothing, such as slash commands. */
  otherFiles: string[];
  /** Links that make the replica find what the program reaches in another way. */
  links?: ReplicaContents["links"];
  /** Their folders are among `folders` too. */
  plugins?: LoadedPlugin[];
  /** The folder that the program takes for the root of a git repository. */
  repository: string | null;
}
