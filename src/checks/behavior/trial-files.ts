// Copies the files that a trial needs: the plugin, with its skills or without, and the case's own files.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readPlainJson } from "../../files/data/json.js";
import {
  displayFolder,
  foldersUpFrom,
  isFile,
  isFolder,
  isInside,
  portablePath,
  resolvesInside,
} from "../../files/fs/paths.js";
import { type FileEntries, readFolder } from "../../files/fs/read-folder.js";
import { withFileErrors } from "../../files/fs/text-file.js";
import { IgnoreRules } from "../../files/scan/ignore-rules.js";
import type { SkillFinder } from "../../files/skills/finder.js";
import { SKILL_FILE, type SkillFile } from "../../files/skills/skill-file.js";
import { groupBy } from "../../util/group-by.js";
import { memoize } from "../../util/memoize.js";
import { pick } from "../../util/objects.js";
import { buildPluginVariants, MANIFEST, type PluginVariants } from "./plugin-variants.js";
import type { BehaviorTask } from "./task.js";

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

export class TrialFiles {
  readonly #finder: SkillFinder;
  readonly #withheld: Set<string>;
  readonly #warn: (message: string) => void;
  readonly #siblingsOf: (skill: SkillFile) => SkillFile[];
  readonly #skillFiles = memoize((path: string) => this.#readInstalled(dirname(path), path, false));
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

  readonly pluginOf = memoize((skill: SkillFile): PluginCopy => {
    const { plugins } = this.#finder;
    const { name = DEFAULT_PLUGIN_NAME, root, marketplaceEntry } = plugins.pluginOf(skill.path) ?? {};
    const isOwn = ({ path }: SkillFile): boolean =>
      root !== undefined && isInside(root, dirname(dirname(path)));
    // Plugins of one marketplace may share a folder of skills.
    const all = [skill, ...this.#siblingsOf(skill)].filter(
      (one) => !isOwn(one) || plugins.pluginOf(one.path)?.name === name,
    );
    const byFolder = groupBy(all, ({ path }) => basename(dirname(path)));
    // A plugin's own skills keep their paths, because their text may refer to other paths in the plugin.
    const locationOf = (one: SkillFile): string => {
      if (root && isOwn(one)) return portablePath(root, dirname(one.path));
      const folder = basename(dirname(one.path));
      const position = byFolder.get(folder)?.indexOf(one) ?? 0;
      return `skills/${folder}${position > 0 ? `-${position + 1}` : ""}`;
    };
    const variants = buildPluginVariants({
      manifest: { ...pick(marketplaceEntry, COMPONENTS), ...readManifest(root), name },
      otherFiles: root ? this.#readOtherFiles(root, skill) : [],
      skills: all.map((one) => ({
        location: locationOf(one),
        entries: prefixPaths(locationOf(one), this.#skillFiles(one.path)),
      })),
    });
    return { ...variants, name, folderOf: (one) => basename(locationOf(one)) };
  });

  /** Collects mocks from the plugin's evals folder down to the case, so that a nearer file replaces a farther one. */
  readMocks({ path, skills: [skill] }: BehaviorTask): FileEntries {
    const root = this.#finder.plugins.pluginOf(skill.path)?.root ?? this.#finder.collectionRootOf(skill.path);
    const above = foldersUpFrom(path).filter((folder) => isInside(root, folder) && folder !== root);
    const folders = [join(root, EVALS_FOLDER), ...above.toReversed()]
      .map((folder) => join(folder, "mocks"))
      .filter(isFolder);
    const project = this.#finder.projectRootOf(skill.path);
    return prefixPaths(
      `${EVALS_FOLDER}/mocks`,
      [...new Set(folders)].flatMap((folder) => this.#read(folder, project)),
    );
  }

  readCaseFiles({ path, inputs, skills: [skill] }: BehaviorTask): FileEntries {
    const project = this.#finder.projectRootOf(skill.path);
    const given = inputs.flatMap(({ from, to }): FileEntries => {
      if (isFolder(from)) return prefixPaths(to, this.#read(from, project));
      return [
        {
          path: to,
          content: withFileErrors("read", from, () => readFileSync(from)),
          mode: statSync(from).mode,
        },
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
    const project = this.#finder.projectRootOf(skillPath);
    const rulesIn = memoize(
      (folder: string): IgnoreRules =>
        (folder === root ? IgnoreRules.above(root) : rulesIn(dirname(folder))).within(folder),
    );
    // A skill may itself be a link to a folder elsewhere.
    return this.#read(root, resolvesInside(project, root) ? project : root, (inner) => {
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
      title: displayFolder(folder),
      boundary: realpathSync(project),
      excludesPath,
      excludesTarget: () => false,
      tooLargeMessage: (limit) =>
        `${displayFolder(folder)} has ${limit}. List what is not needed in .triggerfitignore.`,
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
