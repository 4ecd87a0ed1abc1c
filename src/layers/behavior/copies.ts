// Copies the files that a trial needs: the plugin, with its skills or without, and the case's own files.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { groupedBy } from "../../core/grouping.js";
import { picked } from "../../core/objects.js";
import { remembering } from "../../core/remembering.js";
import { readPlainJson } from "../../files/data/json.js";
import type { SkillFinder } from "../../files/discovery.js";
import { type Entries, readFolder } from "../../files/folder-copy.js";
import { IgnoreRules } from "../../files/ignore-rules.js";
import {
  folderName,
  foldersUpFrom,
  isFile,
  isFolder,
  isInside,
  portablePath,
  staysIn,
} from "../../files/paths.js";
import { SKILL_FILE, type SkillFile } from "../../files/skill-file.js";
import { attempt } from "../../files/text-file.js";
import { type Arms, armsOf, MANIFEST } from "./arms.js";
import type { Task } from "./task.js";

export const EVALS = "evals";
export const CASE = `${EVALS}/case`;
export const INPUTS = "inputs";

/** The plugin name for a skill that belongs to no plugin. */
const NO_PLUGIN = "skills";
/** Never copied: the repository's own settings and secrets, and anything that may hold the expected answers. */
const NO_PART =
  /(?:^|\/)(?:\.git|\.claude|\.agents|\.env(?:\.local)?|evals)$|^\.claude-plugin\/(?:marketplace|plugin)\.json$/;
const OWN_FILES_OF_A_CASE = /^(?:prompt\.md|case\.yaml|graders|mocks)$/;
/** What a marketplace's entry can declare in place of the manifest. */
const COMPONENTS = ["mcpServers", "hooks", "agents", "commands", "lspServers"];

interface PluginCopy extends Arms {
  name: string;
  /** The name of a skill's folder in the copy. */
  folderOf(skill: SkillFile): string;
}

export class Copies {
  readonly #finder: SkillFinder;
  readonly #withheld: Set<string>;
  readonly #warn: (message: string) => void;
  readonly #siblingsOf: (skill: SkillFile) => SkillFile[];
  readonly #skill = remembering((path: string) => this.#installed(dirname(path), path, false));
  readonly #rests = new Map<string, Entries>();

  /** `withheld` are paths to leave out: the runs folder, and the files that hold checks. */
  constructor(
    finder: SkillFinder,
    siblingsOf: (skill: SkillFile) => SkillFile[],
    withheld: readonly string[],
    warn: (message: string) => void,
  ) {
    this.#finder = finder;
    this.#siblingsOf = siblingsOf;
    this.#withheld = new Set(withheld.filter(existsSync).map((path) => realpathSync(path)));
    this.#warn = warn;
  }

  readonly pluginOf = remembering((skill: SkillFile): PluginCopy => {
    const { plugins } = this.#finder;
    const { name = NO_PLUGIN, root, listing } = plugins.of(skill.path) ?? {};
    const isOwn = ({ path }: SkillFile): boolean =>
      root !== undefined && isInside(root, dirname(dirname(path)));
    // Plugins of one marketplace may share a folder of skills.
    const all = [skill, ...this.#siblingsOf(skill)].filter(
      (one) => !isOwn(one) || plugins.of(one.path)?.name === name,
    );
    const byFolder = groupedBy(all, ({ path }) => basename(dirname(path)));
    // A plugin's own skills keep their paths, because their text may refer to other paths in the plugin.
    const placeOf = (one: SkillFile): string => {
      if (root && isOwn(one)) return portablePath(root, dirname(one.path));
      const folder = basename(dirname(one.path));
      const turn = byFolder.get(folder)?.indexOf(one) ?? 0;
      return `skills/${folder}${turn > 0 ? `-${turn + 1}` : ""}`;
    };
    const arms = armsOf({
      manifest: { ...picked(listing, COMPONENTS), ...manifestIn(root), name },
      rest: root ? this.#restOf(root, skill) : [],
      skills: all.map((one) => ({
        place: placeOf(one),
        entries: under(placeOf(one), this.#skill(one.path)),
      })),
    });
    return { ...arms, name, folderOf: (one) => basename(placeOf(one)) };
  });

  /** Collects mocks from the plugin's evals folder down to the case, so that a nearer file replaces a farther one. */
  mocksOf({ path, skills: [skill] }: Task): Entries {
    const root = this.#finder.plugins.of(skill.path)?.root ?? this.#finder.rootOf(skill.path);
    const above = foldersUpFrom(path).filter((folder) => isInside(root, folder) && folder !== root);
    const folders = [join(root, EVALS), ...above.toReversed()]
      .map((folder) => join(folder, "mocks"))
      .filter(isFolder);
    const project = this.#finder.projectOf(skill.path);
    return under(
      `${EVALS}/mocks`,
      [...new Set(folders)].flatMap((folder) => this.#read(folder, project)),
    );
  }

  filesOf({ path, inputs, skills: [skill] }: Task): Entries {
    const project = this.#finder.projectOf(skill.path);
    const given = inputs.flatMap(({ from, to }): Entries => {
      if (isFolder(from)) return under(to, this.#read(from, project));
      return [
        { path: to, content: attempt("read", from, () => readFileSync(from)), mode: statSync(from).mode },
      ];
    });
    const own = isFolder(path) ? this.#read(path, project, (inner) => OWN_FILES_OF_A_CASE.test(inner)) : [];
    return under(CASE, [...own, ...under(INPUTS, given)]);
  }

  /** A plugin's files apart from its skills. They are read once, and shared by all of its skills. */
  #restOf(root: string, { path }: SkillFile): Entries {
    const rest = this.#rests.get(root) ?? this.#installed(root, path, true);
    this.#rests.set(root, rest);
    return rest;
  }

  /** The files that an install from git would hold. With `isPlugin`, the plugin's skills are left out. */
  #installed(root: string, skillPath: string, isPlugin: boolean): Entries {
    const project = this.#finder.projectOf(skillPath);
    const rulesIn = remembering(
      (folder: string): IgnoreRules =>
        (folder === root ? IgnoreRules.above(root) : rulesIn(dirname(folder))).within(folder),
    );
    // A skill may itself be a link to a folder elsewhere.
    return this.#read(root, staysIn(project, root) ? project : root, (inner) => {
      const path = join(root, inner);
      const isSkill = isPlugin && (inner === SKILL_FILE || isFile(join(path, SKILL_FILE)));
      const isWithheld = existsSync(path) && this.#withheld.has(realpathSync(path));
      return (
        isSkill || isWithheld || NO_PART.test(inner) || rulesIn(dirname(path)).ignores(path, isFolder(path))
      );
    });
  }

  /** Follows no link out of the project, since one could send any of the user's files to a model. */
  #read(folder: string, project: string, leavesOut: (path: string) => boolean = () => false): Entries {
    return readFolder(folder, {
      title: folderName(folder),
      bounds: realpathSync(project),
      leavesOut,
      hides: () => false,
      tooLarge: (limit) =>
        `${folderName(folder)} has ${limit}. List what is not needed in .triggerfitignore.`,
      warn: this.#warn,
    }).entries;
  }
}

function manifestIn(root: string | undefined): Record<string, unknown> {
  return root && isFile(join(root, MANIFEST)) ? { ...(readPlainJson(join(root, MANIFEST)) as object) } : {};
}

function under(folder: string, entries: Entries): Entries {
  return entries.map((entry) => ({ ...entry, path: folder ? `${folder}/${entry.path}` : entry.path }));
}
