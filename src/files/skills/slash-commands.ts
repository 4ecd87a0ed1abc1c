// A slash command of Claude Code that has a skill's name. Only one of the two is listed.
import { basename, dirname, join } from "node:path";
import { type Diagnostic, FileError, orFileError } from "../../core/diagnostics.js";
import { readMarkdown } from "../data/markdown.js";
import { toPlainValue } from "../data/tree.js";
import { displayPath, isFile } from "../fs/paths.js";
import { programFolderOf } from "./program-folders.js";
import { isManualOnly } from "./source.js";

/** In a plugin the command wins, unless it is kept from the model. `path` is the skill's SKILL.md. */
export function diagnoseHiddenByCommand(path: string, pluginRoot: string): Diagnostic | null {
  const name = basename(dirname(path));
  const command = join(pluginRoot, "commands", `${name}.md`);
  if (!isFile(command)) return null;
  const tree = orFileError(() => readMarkdown(command).frontmatter);
  if (tree instanceof FileError || (tree && isManualOnly(Object(toPlainValue(tree))))) return null;
  return {
    file: displayPath(command),
    line: 1,
    problem: `this command has the name of the plugin's skill ${name}, and Claude Code lists its description in place of the skill's.`,
    cure: 'Rename or remove the command, or give it "disable-model-invocation: true".',
  };
}

/** Outside a plugin the skill wins. `folder` is the skill's. */
export function diagnoseReplacedCommand(folder: string): Diagnostic | null {
  const place = programFolderOf(folder);
  if (!place?.programs.includes("claude") || !place.isInSkills || place.steps.length > 2) return null;
  const command = join(place.path, "commands", `${basename(folder)}.md`);
  if (!isFile(command)) return null;
  return {
    file: displayPath(command),
    line: 1,
    problem: `this command has the name of the skill ${basename(folder)}, and Claude Code takes the skill in its place.`,
    cure: "Rename or remove the command.",
  };
}
