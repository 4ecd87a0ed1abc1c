// What Copilot CLI asks of a SKILL.md. It is the strictest of the programs.

import { basename, dirname, join } from "node:path";
import { InputError } from "../../../core/errors.js";
import { PROGRAM_TITLES } from "../../../core/provider-names.js";
import { splitFrontmatter } from "../../data/markdown.js";
import { fieldOf, type Tree } from "../../data/tree.js";
import { parseYaml } from "../../data/yaml.js";
import { displayPath, foldersUpFrom, isFile, isInside } from "../../fs/paths.js";
import { SKILL_FILE } from "../../skills/skill-file.js";
import { type Cause, hiddenBy } from "../cause.js";
import type { FoundSkill } from "../set-up.js";
import {
  causeOfFrontmatter,
  causeOfHiddenFolder,
  type Fault,
  findRepeatedKey,
  isText,
  NO_FRONTMATTER,
} from "../skill-rules.js";

const TITLE = PROGRAM_TITLES.copilot;
const NAME = /^[A-Za-z\d][\w.: -]{0,63}$/;
const MAX_DESCRIPTION = 1024;
const MANUAL_ONLY = "disable-model-invocation";

const isBoolean = ({ value }: Tree): boolean => typeof value === "boolean";
const TEXT = ["is not text", "Put it in quotes."] as const;
const BOOLEAN = ["is neither true nor false", "Write one of the two, without quotes."] as const;

/** For each field: what it must be, what is wrong otherwise, and the cure. */
const FIELDS: Record<string, readonly [(value: Tree) => boolean, string, string]> = {
  name: [isText, ...TEXT],
  description: [isText, ...TEXT],
  "argument-hint": [(tree) => tree.value === null || isText(tree), ...TEXT],
  "allowed-tools": [
    (tree) => tree.items?.every(isText) ?? isText(tree),
    "is neither text nor a list",
    "Name the tools, or remove the field.",
  ],
  "user-invocable": [isBoolean, ...BOOLEAN],
  [MANUAL_ONLY]: [isBoolean, ...BOOLEAN],
};

export function causeInFile(skill: FoundSkill): Cause | null {
  return (
    causeOfOuterSkill(skill) ??
    causeOfHiddenFolder(skill, TITLE) ??
    causeOfFrontmatter(skill, TITLE, (text) => findFault(text, basename(dirname(skill.path)))) ??
    causeOfField(skill)
  );
}

function causeOfOuterSkill({ path, folder }: FoundSkill): Cause | null {
  const outer = foldersUpFrom(dirname(dirname(path))).findLast(
    (above) => isInside(folder.path, above) && isFile(join(above, SKILL_FILE)),
  );
  if (!outer) return null;
  return hiddenBy("inner-skill", {
    file: displayPath(path),
    line: 1,
    problem: `${TITLE} looks no further down than ${displayPath(join(outer, SKILL_FILE))}, which lies above it.`,
    cure: "Move one of the two, so that neither skill lies inside the other.",
  });
}

function findFault(text: string, folder: string): Fault | null {
  const parts = /^\uFEFF?---/.test(text) && splitFrontmatter(text, "");
  if (!parts) return NO_FRONTMATTER;
  const tree = parseYaml(parts.source, "", parts.line);
  for (const [key, [isValid, problem, cure]] of Object.entries(FIELDS)) {
    const field = fieldOf(tree, key);
    if (field && !isValid(field)) return [`its "${key}" ${problem}`, cure, field.line];
  }
  const [name, description] = [fieldOf(tree, "name"), fieldOf(tree, "description")];
  if (!NAME.test(String(name?.value ?? folder)))
    return [
      "its name has over 64 characters, or one that is not allowed",
      "Use only a to z, digits and hyphens.",
      name?.line ?? 1,
    ];
  // The line end that closes the frontmatter is no part of a last field.
  const isLast = tree.entries?.at(-1)?.[1] === description;
  const written = String(description?.value ?? "");
  if (description && (isLast ? written.replace(/\n$/, "") : written).length > MAX_DESCRIPTION)
    return ["its description has over 1,024 characters", "Shorten it.", description.line];
  return findRepeatedKey(tree, () => true);
}

function causeOfField({ path, file }: FoundSkill): Cause | null {
  const field = file instanceof InputError ? undefined : fieldOf(file.frontmatter.tree, MANUAL_ONLY);
  if (field?.value !== true) return null;
  return hiddenBy("field", {
    file: displayPath(path),
    line: field.line,
    problem: `its "${MANUAL_ONLY}" field hides it from ${TITLE}'s model.`,
    cure: "If the model should choose the skill by its description, remove the field.",
  });
}
