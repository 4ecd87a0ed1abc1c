// What a file's path tells: whether the file may hold cases, and which skill owns it.
import { basename, dirname, relative, sep } from "node:path";
import { groupBy } from "../../../util/group-by.js";
import { foldersUpFrom, isInside } from "../../fs/paths.js";
import type { SkillEntry } from "../../skills/finder.js";
import { ABOUT_TRIGGERS, GENERIC_WORD, isGeneric, snakeCase } from "../parse/vocabulary.js";

/** A folder or a file with one of these words in its name may hold cases. */
export const CASE_PATH_HINT =
  /eval|trigger|test|cases|quer(?:y|ies)|routing|activation|prompts|bench|examples|misc|workspace/i;
/** These folders hold an eval's inputs, its outputs or templates, and no cases. */
const NON_CASE_FOLDER = /^(?:files|inputs?|outputs?|results?|logs|mocks|templates?|schemas?|iteration-\d+)$/i;

export interface CaseLocation {
  /** The nearest folder above the file that has skills under it. */
  base: string;
  /** The skills that the path gives the file to: the one that it is inside, or those that it names. */
  owners: SkillEntry[];
  /** The skills under `base`. */
  nearby: SkillEntry[];
  mayHoldCases: boolean;
  aboutTriggers: boolean;
  pathSuggestsCases: boolean;
  /** A skill that the file is named for, if that is not its owner. */
  namedFor: string | undefined;
  /** A folder, or the file's name, that may be the name of a skill that does not exist. */
  unknownFolder: string | undefined;
  unknownName: string | undefined;
}

export class SkillLocator {
  readonly names: string[];
  readonly #skillsUnder = new Map<string, SkillEntry[]>();
  readonly #byName: Map<string, SkillEntry[]>;

  constructor(skills: readonly SkillEntry[]) {
    this.names = skills.map(({ name }) => name);
    const distinct = new Set(skills);
    // If one skill's name is another skill's folder, the name wins.
    this.#byName = new Map([
      ...groupBy(distinct, ({ path }) => snakeCase(basename(dirname(path)))),
      ...groupBy(distinct, ({ name }) => snakeCase(name)),
    ]);
    for (const skill of skills) {
      for (const above of skill.folders.flatMap(foldersUpFrom)) {
        const under = this.#skillsUnder.get(above) ?? [];
        if (under.at(-1) !== skill) under.push(skill);
        this.#skillsUnder.set(above, under);
      }
    }
  }

  /** `written` may be a skill's name or its folder's name, with or without a `plugin:` prefix. */
  findAll(written: string): SkillEntry[] {
    return (
      this.#byName.get(snakeCase(written)) ??
      this.#byName.get(snakeCase(written.replace(/^.*[:/](?=.)/, ""))) ??
      []
    );
  }

  /** The skills of that name that are nearest to `path`. */
  findNearest(written: string, path: string): SkillEntry[] {
    const all = this.findAll(written);
    if (all.length < 2) return all;
    const exact = all.filter(({ name }) => name === written);
    const within = (folder: string): SkillEntry[] =>
      (exact.length > 0 ? exact : all).filter(({ folders }) => folders.some((own) => isInside(folder, own)));
    const nearest =
      foldersUpFrom(dirname(path))
        .map(within)
        .find((skills) => skills.length > 0) ?? all;
    // Narrow by plugin. It is either a prefix of the name, or a folder in the file's path.
    const [, plugin] = /^(.+)[:/]./.exec(written) ?? [];
    const narrowed = (plugin ? [plugin] : dirname(path).split(sep).toReversed())
      .filter((folder) => !isGeneric(folder))
      .map((folder) => (plugin ? all : nearest).filter((skill) => isUnder(skill, folder)))
      .find((skills) => skills.length > 0);
    return narrowed ?? nearest;
  }

  /** With `isFolder`, `path` is a case folder, and its own name is not taken for a skill's name. */
  locate(path: string, isFolder = false): CaseLocation {
    const base =
      foldersUpFrom(dirname(path)).find((folder) => this.#skillsUnder.has(folder)) ?? dirname(dirname(path));
    const nearby = this.#skillsUnder.get(base) ?? [];
    const folders = relative(base, dirname(path)).split(sep).filter(Boolean);
    const stem = basename(path).replace(/\.[^.]*$/, "");
    const parts = isFolder ? folders.toReversed() : [...folders.toReversed(), stem];
    const container = nearby.filter((skill) => skill.folders.includes(base));
    // A skill with other skills under it is the root of a collection, and does not own all of its files.
    const inSkill = container.length > 0 && nearby.length === 1;
    const skillsOf = (part: string): SkillEntry[] =>
      nameVariants(part)
        .map((name) => this.findNearest(name, path))
        .find((skills) => skills.length > 0) ?? [];
    const byStem = isFolder || isGeneric(stem) ? [] : this.findNearest(stem, path);
    const [byName = []] = parts
      // A top folder such as tests/ serves all skills, even if one skill has that name.
      .filter((part, index) => index !== folders.length - 1 || !isGeneric(part))
      // In evals/<plugin>/<skill>.json the file's name decides, even if a skill has the plugin's name.
      .filter((part) => !byStem.some((skill) => part !== stem && isUnder(skill, part)))
      .toSorted((a, b) => Number(isGeneric(a)) - Number(isGeneric(b)))
      .map(skillsOf)
      .filter((skills) => skills.length > 0);
    const owners = inSkill ? container : byName;
    const pathSuggestsCases = isFolder || parts.some((part) => CASE_PATH_HINT.test(part));
    const others = parts.filter((part) => inSkill || this.findNearest(part, path).length === 0);
    return {
      base,
      owners,
      nearby,
      mayHoldCases:
        !folders.some((folder) => NON_CASE_FOLDER.test(folder) && others.includes(folder)) &&
        (pathSuggestsCases || (inSkill ? folders.length === 0 : owners.length > 0)),
      pathSuggestsCases,
      namedFor: inSkill ? undefined : byStem.find((skill) => !owners.includes(skill))?.name,
      aboutTriggers: others.some((part) => ABOUT_TRIGGERS.test(part)),
      unknownFolder: folders.findLast((folder) => !isGeneric(folder)),
      unknownName: isFolder || isGeneric(stem) ? undefined : stem,
    };
  }
}

function isUnder({ path }: SkillEntry, folderName: string): boolean {
  return dirname(dirname(path)).split(sep).includes(folderName);
}

/** The name, then its forms without generic words at either end. So test_pdf_forms also gives pdf_forms. */
function nameVariants(name: string): string[] {
  const words = snakeCase(name).split("_");
  const first = words.findIndex((word) => !GENERIC_WORD.test(word));
  const last = words.findLastIndex((word) => !GENERIC_WORD.test(word));
  const names = [name];
  for (let start = 0; start <= first; start++)
    for (let end = words.length; end > last; end--) names.push(words.slice(start, end).join("_"));
  return names;
}
