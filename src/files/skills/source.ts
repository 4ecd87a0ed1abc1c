// Collects what, besides the description, changes how an agent lists a skill.
import { basename, dirname, join } from "node:path";
import { type Diagnostic, FileError, type Origin, orFileError } from "../../core/diagnostics.js";
import type { SkillSource } from "../../core/skills/source.js";
import { oneLine } from "../../util/text.js";
import { fieldOf, isMapOrEmpty, type Tree } from "../data/tree.js";
import { parseYaml } from "../data/yaml.js";
import { displayPath, isFile } from "../fs/paths.js";
import { readText } from "../fs/text-file.js";
import type { PluginManifests } from "./plugins.js";
import { readSkillText, type SkillFile } from "./skill-file.js";

export function readSkillSource(
  { path, text, frontmatter: { fields } }: SkillFile,
  plugins: PluginManifests,
): SkillSource {
  const policy = codexPolicyPathOf(path);
  return {
    folder: basename(dirname(path)),
    plugin: plugins.pluginOf(path)?.name ?? null,
    text,
    codexPolicy: isFile(policy) ? readSkillText(policy) : null,
    whenToUse: typeof fields.when_to_use === "string" ? oneLine(fields.when_to_use) : null,
    hiddenBy: isManualOnly(fields) ? "disable-model-invocation" : hasPaths(fields) ? "paths" : null,
  };
}

/** Whether only the user can invoke the skill, so that the model never chooses it. */
export function isManualOnly(fields: Record<string, unknown>): boolean {
  return /^(?:true|yes|on|1)$/i.test(String(fields["disable-model-invocation"]).trim());
}

/** `path` is the skill's SKILL.md. */
export function codexPolicyPathOf(path: string): string {
  return join(dirname(path), "agents", "openai.yaml");
}

/** The "policy" of a skill's agents/openai.yaml. Codex ignores the whole file if it has a fault. */
export function readCodexPolicy(path: string): Tree | undefined {
  const file = codexPolicyPathOf(path);
  const tree = isFile(file) && orFileError(() => parseYaml(readText(file), displayPath(file)));
  if (!tree || tree instanceof FileError) return undefined;
  const isSound = ["interface", "dependencies"].every((key) => isMapOrEmpty(fieldOf(tree, key)));
  return isSound ? fieldOf(tree, "policy") : undefined;
}

/** Where the author keeps the skill from Codex's model. */
export function findCodexManualOnly(path: string): Origin | null {
  const node = fieldOf(readCodexPolicy(path), "allow_implicit_invocation");
  return node?.value === false ? { file: displayPath(codexPolicyPathOf(path)), line: node.line } : null;
}

/** Claude Code takes a pattern that matches every file for none. */
function hasPaths({ paths }: Record<string, unknown>): boolean {
  return [paths || []].flat().some((pattern) => !/^\*\*(?:\/\*\*)?$/.test(String(pattern).trim()));
}

/** A warning for a skill that has cases, though Claude Code's model can never load it. */
export function diagnoseManualOnly({ path, name, frontmatter }: SkillFile): Diagnostic | null {
  if (!isManualOnly(frontmatter.fields)) return null;
  return {
    file: displayPath(path),
    line: fieldOf(frontmatter.tree, "disable-model-invocation")?.line ?? 1,
    problem: `${name} has "disable-model-invocation: ${frontmatter.fields["disable-model-invocation"]}", so Claude Code never sees its description, and its cases test nothing there.`,
    cure: "Remove the field, or the cases.",
  };
}
