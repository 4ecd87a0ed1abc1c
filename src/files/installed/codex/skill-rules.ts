// What Codex asks of a skill's own files.

import { lstatSync } from "node:fs";
import { FileError, orFileError } from "../../../core/diagnostics.js";
import { codePoints } from "../../../util/text.js";
import { fieldOf, isMapOrEmpty, textOf, textsOf } from "../../data/tree.js";
import { parseYaml } from "../../data/yaml.js";
import { displayPath } from "../../fs/paths.js";
import { readUtf8 } from "../../fs/text-file.js";
import { codexPolicyPathOf, readCodexPolicy } from "../../skills/source.js";
import { type Cause, hiddenBy } from "../cause.js";
import type { FoundSkill } from "../set-up.js";
import {
  causeOfFrontmatter,
  type Fault,
  findRepeatedKey,
  NO_DESCRIPTION,
  NO_FRONTMATTER,
  parseMended,
} from "../skill-rules.js";

const MAX_NAME = 64;
const FRONTMATTER = /^[ \t]*---[ \t]*\r?\n(.*?)\n[ \t]*---[ \t]*\r?(?:\n|$)/s;
/** Codex puts quotes around a value on one line that holds ": " or starts like a list. */
const MENDABLE = /^([^:]+:[ \t]+)(?![|>'"#\s])([[{@`].*|.*:\s.*)$/;

export function whyUnread(skill: FoundSkill): Cause | null {
  if (skill.isCopied || !lstatSync(skill.path).isSymbolicLink())
    return causeOfFrontmatter(skill, "Codex", (text) => {
      // It reads nothing but UTF-8, and this throws for anything else.
      return findFault(text.includes("\uFFFD") ? readUtf8(skill.path) : text);
    });
  return hiddenBy("skill-file", {
    file: displayPath(skill.path),
    line: 1,
    problem: "this SKILL.md is a link, and Codex skips those.",
    cure: "Put the file itself here, or link the skill's whole folder.",
  });
}

function findFault(text: string): Fault | null {
  if (text.startsWith("\uFEFF")) return ["it starts with a byte order mark", "Save it as UTF-8 without one."];
  const [, source] = FRONTMATTER.exec(text) ?? [];
  if (source === undefined) return NO_FRONTMATTER;
  const tree = parseMended(`${source}\n`, mend);
  const [name, description, metadata] = ["name", "description", "metadata"].map((key) => fieldOf(tree, key));
  const notText = [name, description, fieldOf(metadata, "short-description")].find(
    (field) => field?.items || field?.entries,
  );
  if (notText) return ["this value is a YAML list or map, not text", "Put it in quotes.", notText.line];
  if (!isMapOrEmpty(metadata))
    return ['its "metadata" is not a map', 'Write it as indented "key: value" lines.', metadata?.line ?? 1];
  if (codePoints(textOf(name)) > MAX_NAME)
    return [`its name has more than ${MAX_NAME} characters`, "Shorten it.", name?.line ?? 1];
  if (String(description?.value ?? "").trim() === "") return NO_DESCRIPTION;
  return findRepeatedKey(tree, (key) => ["name", "description", "metadata"].includes(key));
}

function mend(line: string): string {
  const [, key, value = ""] = MENDABLE.exec(line) ?? [];
  const isValid = !/:\s/.test(value) && !(orFileError(() => parseYaml(value, "")) instanceof FileError);
  return key === undefined || isValid ? line : key + JSON.stringify(value);
}

/** What its agents/openai.yaml says. */
export function causeOfPolicy({ path }: FoundSkill): Cause | null {
  const [file, policy] = [displayPath(codexPolicyPathOf(path)), readCodexPolicy(path)];
  const [implicit, products] = [fieldOf(policy, "allow_implicit_invocation"), fieldOf(policy, "products")];
  if (implicit?.value === false) {
    return hiddenBy("field", {
      file,
      line: implicit.line,
      problem: '"allow_implicit_invocation: false" keeps the skill from the model in Codex.',
      cure: "Remove that line to let the model load it.",
    });
  }
  if (!products?.items?.length || textsOf(products).some((one) => one.toLowerCase() === "codex")) return null;
  return hiddenBy("field", {
    file,
    line: products.line,
    problem: '"products" keeps the skill for other products than Codex.',
    cure: 'Add "codex" to that list, or remove the list.',
  });
}
