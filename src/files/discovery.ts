import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { InputError } from "../core/errors.js";
import { foldersUpFrom, readSkill, SKILL_FILE, type SkillFile } from "./skill-file.js";
import { folderName, isInside, shown } from "./text-file.js";

const NAMES_LISTED = 12;

/** The skills under one folder, and how they belong together. */
export class SkillFinder {
  readonly dir: string;
  readonly #warn: (message: string) => void;
  readonly #paths = new Map<string, string[]>();
  readonly #files = new Map<string, SkillFile | InputError>();

  constructor(dir: string, warn: (message: string) => void) {
    this.dir = resolve(dir);
    this.#warn = warn;
    if (!isFolder(this.dir)) throw new InputError(`--dir ${dir}: there is no such folder. Check the path.`);
  }

  all(): SkillFile[] {
    return this.#readable(this.#pathsUnder(this.dir));
  }

  /** By name, by its folder's name, or by the path of its folder or its SKILL.md. */
  find(wanted: string): SkillFile {
    const file = [resolve(wanted), resolve(this.dir, wanted)]
      .map((path) => (basename(path) === SKILL_FILE ? path : join(path, SKILL_FILE)))
      .find(existsSync);
    if (file && /[\\/]|^\.\.?$|^SKILL\.md$/.test(wanted)) return readSkill(file);

    const paths = this.#pathsUnder(this.dir);
    const named = paths.filter((path) => this.#nameOf(path) === wanted);
    const matches = named.length > 0 ? named : paths.filter((path) => basename(dirname(path)) === wanted);
    if (matches.length > 1) {
      throw new InputError(
        `Several skills are named ${wanted}. Give --skill one of their paths:\n${matches.map((path) => `  ${shown(path)}`).join("\n")}`,
      );
    }
    const path = matches[0] ?? file;
    if (path) return readSkill(path);
    const names = paths.map((other) => this.#nameOf(other));
    const more = names.length > NAMES_LISTED ? ', and more: see "triggerfit cases list"' : "";
    const cure =
      names.length > 0
        ? `The skills there are ${names.slice(0, NAMES_LISTED).join(", ")}${more}.`
        : `It has no ${SKILL_FILE} at all. Give --dir the folder that holds your skills.`;
    throw new InputError(`There is no skill ${wanted} under ${folderName(this.dir)}. ${cure}`);
  }

  /** The skills installed with `skill`, and those under `extra`. */
  siblingsOf(skill: SkillFile, extra: readonly string[]): SkillFile[] {
    const home = this.homeOf(skill.path);
    const own = isInside(this.dir, home)
      ? this.#pathsUnder(this.dir).filter((path) => this.homeOf(path) === home)
      : this.#pathsUnder(home, "*");
    const added = extra.flatMap((given) => {
      const folder = resolve(basename(given) === SKILL_FILE ? dirname(given) : given);
      const paths = isFolder(folder) ? this.#pathsUnder(folder) : [];
      if (paths.length === 0)
        throw new InputError(`--siblings ${given}: there is no ${SKILL_FILE} there. Check the path.`);
      return paths;
    });

    const offered = new Map([[skill.name, skill]]);
    for (const sibling of this.#readable([...own, ...added])) {
      const namesake = offered.get(sibling.name);
      if (!namesake) offered.set(sibling.name, sibling);
      else if (namesake.text !== sibling.text) {
        this.#warn(`${shown(sibling.path)} is not offered, since ${shown(namesake.path)} has the same name.`);
      }
    }
    return [...offered.values()].filter((other) => other !== skill);
  }

  /** The folder that a skill is installed from: its skills folder or plugin, else the folder above it. */
  homeOf(path: string): string {
    const folder = dirname(path);
    const parent = dirname(folder);
    const collection = foldersUpFrom(parent)
      .filter((above) => above === parent || isInside(this.dir, above))
      .find(
        (above) => basename(above) === "skills" || existsSync(join(above, ".claude-plugin", "plugin.json")),
      );
    // Beside a repository that is one skill lie other projects, not siblings.
    return collection ?? (folder === this.dir || existsSync(join(folder, ".git")) ? folder : parent);
  }

  #pathsUnder(folder: string, depth: "*" | "**" = "**"): string[] {
    const key = join(folder, depth);
    const paths = this.#paths.get(key) ?? skillPaths(folder, depth);
    this.#paths.set(key, paths);
    return paths;
  }

  #nameOf(path: string): string {
    const file = this.#read(path);
    return file instanceof InputError ? basename(dirname(path)) : file.name;
  }

  #readable(paths: readonly string[]): SkillFile[] {
    return paths.flatMap((path) => {
      const file = this.#read(path);
      if (!(file instanceof InputError)) return file;
      this.#warn(`A skill is left out. ${file.message}`);
      return [];
    });
  }

  #read(path: string): SkillFile | InputError {
    let file = this.#files.get(path);
    try {
      file ??= readSkill(path);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      file = error;
    }
    this.#files.set(path, file);
    return file;
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** A skill that is also linked from elsewhere counts once, under its real path if that was found. */
function skillPaths(folder: string, depth: string): string[] {
  const ignore = ["**/node_modules/**", "**/.git/**"];
  const byRealPath = new Map<string, string>();
  for (const found of globSync(`${depth}/${SKILL_FILE}`, { cwd: folder, dot: true, ignore }).sort()) {
    const real = realpathSync(join(folder, found));
    if (!byRealPath.has(real) || real === join(realpathSync(folder), found))
      byRealPath.set(real, join(folder, found));
  }
  return [...byRealPath.values()];
}
