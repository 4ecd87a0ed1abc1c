// Collects what, besides the description, changes how an agent lists a skill.
import { basename, dirname, join } from "node:path";
import type { Diagnostic } from "../../core/diagnostics.js";
import type { SkillSource } from "../../core/skills/source.js";
import { oneLine } from "../../util/text.js";
import { fieldOf } from "../data/tree.js";
import { displayPath, isFile } from "../fs/paths.js";
import type { PluginManifests } from "./plugins.js";
import { readSkillText, type SkillFile } from "./skill-file.js";

export function readSkillSource(
  { path, text, frontmatter: { fields } }: SkillFile,
  plugins: PluginManifests,
): SkillSource {
  const policy = join(dirname(path), "agents", "openai.yaml");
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

function hasPaths({ paths }: Record<string, unknown>): boolean {
  return Array.isArray(paths) ? paths.length > 0 : Boolean(paths);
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
