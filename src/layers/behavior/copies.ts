// Copies the files that a trial needs: the plugin, with its skills or without, and the case's own files.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { groupedBy } from "../../core/grouping.js";
import { picked } from "../../core/objects.js";
import { remembering } from "../../core/remembering.js";
import { readPlainJson } from "../../files/data/json.js";
import type { SkillFinder } from "../../files/discovery.js";
import { type FileEntries, readFolder } from "../../files/folder-copy.js";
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
import { buildPluginVariants, MANIFEST, type PluginVariants } from "./arms.js";
import type { Task } from "./task.js";

export const EVALS_FOLDER = "evals";
export const CASE_FOLDER = `${EVALS_FOLDER}/case`;
export const INPUTS_FOLDER = "inputs";

/** The plugin name for a skill that belongs to no plugin. */
const DEFAULT_PLUGIN_NAME = "skills";
/** Never copied: the repository's own settings and secrets, and anything that may hold the expected answers. */
const EXCLUDED =
  /(?:^|\/)(?:\.git|\.claude|\.agents|\.env(?:\.local)?|evals)$|^\.claude-plugin\/(?:marketplace|plugin)\.json$/;
const CASE_DEFINITION_FILES = /^(?:prompt\.md|case\.yaml|graders|mocks)$/;
/** What a marketplace's entry can declare in place of the manifest. */
const COMPONENTS = ["mcpServers", "hooks", "agents", "commands", "lspServers"];

interface PluginCopy extends PluginVariants {
  name: string;
  /** The name of a skill's folder in the copy. */
  folderOf(skill: SkillFile): string;
}

export class Copies {
  readonly #finder: SkillFinder;
  readonly #withheld: Set<string>;
  readonly #warn: (message: string) => void;
  readonly #siblingsOf: (skill: SkillFile) => SkillFile[];
  readonly #skillFiles = remembering((path: string) => this.#readInstalled(dirname(path), path, false));
  readonly #otherFilesByRoot = new Map<string, FileEntries>();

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
    const { name = DEFAULT_PLUGIN_NAME, root, marketplaceEntry } = plugins.of(skill.path) ?? {};
    const isOwn = ({ path }: SkillFile): boolean =>
      root !== undefined && isInside(root, dirname(dirname(path)));
    // Plugins of one marketplace may share a folder of skills.
    const all = [skill, ...this.#siblingsOf(skill)].filter(
      (one) => !isOwn(one) || plugins.of(one.path)?.name === name,
    );
    const byFolder = groupedBy(all, ({ path }) => basename(dirname(path)));
    // A plugin's own skills keep their paths, because their text may refer to other paths in the plugin.
    const locationOf = (one: SkillFile): string => {
      if (root && isOwn(one)) return portablePath(root, dirname(one.path));
      const folder = basename(dirname(one.path));
      const position = byFolder.get(folder)?.indexOf(one) ?? 0;
      return `skills/${folder}${position > 0 ? `-${position + 1}` : ""}`;
    };
    const variants = buildPluginVariants({
      manifest: { ...picked(marketplaceEntry, COMPONENTS), ...readManifest(root), name },
      otherFiles: root ? this.#readOtherFiles(root, skill) : [],
      skills: all.map((one) => ({
        location: locationOf(one),
        entries: prefixPaths(locationOf(one), this.#skillFiles(one.path)),
      })),
    });
    return { ...variants, name, folderOf: (one) => basename(locationOf(one)) };
  });

  /** Collects mocks from the plugin's evals folder down to the case, so that a nearer file replaces a farther one. */
  readMocks({ path, skills: [skill] }: Task): FileEntries {
    const root = this.#finder.plugins.of(skill.path)?.root ?? this.#finder.collectionRootOf(skill.path);
    const above = foldersUpFrom(path).filter((folder) => isInside(root, folder) && folder !== root);
    const folders = [join(root, EVALS_FOLDER), ...above.toReversed()]
      .map((folder) => join(folder, "mocks"))
      .filter(isFolder);
    const project = this.#finder.projectOf(skill.path);
    return prefixPaths(
      `${EVALS_FOLDER}/mocks`,
      [...new Set(folders)].flatMap((folder) => this.#read(folder, project)),
    );
  }

  readCaseFiles({ path, inputs, skills: [skill] }: Task): FileEntries {
    const project = this.#finder.projectOf(skill.path);
    const given = inputs.flatMap(({ from, to }): FileEntries => {
      if (isFolder(from)) return prefixPaths(to, this.#read(from, project));
      return [
        { path: to, content: attempt("read", from, () => readFileSync(from)), mode: statSync(from).mode },
      ];
    });
    const own = isFolder(path) ? this.#read(path, project, (inner) => CASE_DEFINITION_FILES.test(inner)) : [];
    return prefixPaths(CASE_FOLDER, [...own, ...prefixPaths(INPUTS_FOLDER, given)]);
  }

  /** A plugin's files apart from its skills. They are read once, and shared by all of its skills. */
  #readOtherFiles(root: string, { path }: SkillFile): FileEntries {
    const otherFiles = this.#otherFilesByRoot.get(root) ?? this.#readInstalled(root, path, true);
    this.#otherFilesByRoot.set(root, otherFiles);
    return otherFiles;
  }

  /** The files that an install from git would hold. With `isPlugin`, the plugin's skills are left out. */
  #readInstalled(root: string, skillPath: string, isPlugin: boolean): FileEntries {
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
        isSkill || isWithheld || EXCLUDED.test(inner) || rulesIn(dirname(path)).ignores(path, isFolder(path))
      );
    });
  }

  /** Follows no link out of the project, since one could send any of the user's files to a model. */
  #read(folder: string, project: string, excludesPath: (path: string) => boolean = () => false): FileEntries {
    return readFolder(folder, {
      title: folderName(folder),
      boundary: realpathSync(project),
      excludesPath,
      excludesTarget: () => false,
      tooLargeMessage: (limit) =>
        `${folderName(folder)} has ${limit}. List what is not needed in .triggerfitignore.`,
      warn: this.#warn,
    }).entries;
  }
}

function readManifest(root: string | undefined): Record<string, unknown> {
  return root && isFile(join(root, MANIFEST)) ? { ...(readPlainJson(join(root, MANIFEST)) as object) } : {};
}

function prefixPaths(folder: string, entries: FileEntries): FileEntries {
  return entries.map((entry) => ({ ...entry, path: folder ? `${folder}/${entry.path}` : entry.path }));
}
