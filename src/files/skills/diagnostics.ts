import { basename } from "node:path";
import type { Diagnostic } from "../../core/diagnostics.js";
import { excerpt } from "../../util/text.js";
import { displayPath } from "../fs/paths.js";
import type { SkillFrontmatter } from "./frontmatter.js";
import { SKILL_FILE, type SkillFile } from "./skill-file.js";

/** Where a stricter client would fail on the skill, or YAML does not mean what its author intended. */
export function diagnoseSkill({ path, frontmatter }: SkillFile): Diagnostic[] {
  return [
    ...frontmatter.yamlErrors,
    diagnoseCutDescription(frontmatter, displayPath(path)),
    diagnoseFileName(path) ?? [],
  ].flat();
}

/** Where YAML drops a part of an unquoted description, as a tag, an anchor or a comment. */
export function diagnoseCutDescription(
  { source, node, description }: SkillFrontmatter,
  file: string,
): Diagnostic[] {
  if (/["'>|]/.test(source.charAt(node.start))) return [];
  const [, mark] =
    /(?:^|\s)(!(?!!)\S*|&\S+)\s+$/.exec(source.slice(Math.max(node.start - 200, 0), node.start)) ?? [];
  const [, comment] = /^ (#.*)/.exec(source.slice(node.end)) ?? [];
  // After a finished sentence, "# " starts a real comment.
  const isRealComment = /[.!?。]$/.test(description) && comment?.startsWith("# ");
  return [
    mark &&
      !source.includes(`*${mark.slice(1)}`) &&
      `YAML takes ${excerpt(mark, 40)} for a tag or an anchor, so the description starts after it.`,
    comment &&
      !isRealComment &&
      `YAML takes " #" for the start of a comment, so the description ends before ${excerpt(comment, 40)}.`,
  ].flatMap((problem) =>
    problem ? { file, line: node.line, problem, cure: "Put the description in quotes." } : [],
  );
}

export function diagnoseFileName(path: string): Diagnostic | null {
  if (basename(path) === SKILL_FILE) return null;
  const problem = `clients look for ${SKILL_FILE}, and miss ${basename(path)} where letter case counts.`;
  return { file: displayPath(path), line: 1, problem, cure: `Rename it to ${SKILL_FILE}.` };
}
