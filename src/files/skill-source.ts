import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import type { OfferedSkill } from "../core/ports.js";
import { remembering } from "../core/remembering.js";
import type { SkillSource } from "../core/sources.js";
import { oneLine } from "../core/text.js";
import { withDescription } from "./description-edit.js";
import { parseFrontmatter } from "./frontmatter.js";
import { foldersUpFrom, type SkillFile } from "./skill-file.js";
import { readJson, readUtf8 } from "./text-file.js";

export function sourceOf({ path, text }: SkillFile): SkillSource {
  const { fields } = parseFrontmatter(text, path);
  const policy = join(dirname(path), "agents", "openai.yaml");
  const byHandOnly = String(fields["disable-model-invocation"]) === "true";
  return {
    folder: basename(dirname(path)),
    plugin: pluginOf(dirname(path)),
    text,
    codexPolicy: existsSync(policy) ? readUtf8(policy) : null,
    whenToUse: typeof fields.when_to_use === "string" ? oneLine(fields.when_to_use) : null,
    hiddenBy: byHandOnly ? "disable-model-invocation" : fields.paths ? "paths" : null,
  };
}

const stagedTexts = new WeakMap<SkillSource, (description: string) => string>();

/** The SKILL.md of a trial: the author's own bytes, or those that `apply` would write. Every trial asks for each skill's. */
export function stagedText({ name, description, source }: Required<OfferedSkill>): string {
  const file = `${name}'s SKILL.md`;
  const textWith =
    stagedTexts.get(source) ??
    remembering((wanted: string) =>
      parseFrontmatter(source.text, file).description === wanted
        ? source.text
        : withDescription(source.text, wanted, file),
    );
  stagedTexts.set(source, textWith);
  return textWith(description);
}

/** A skill under a plugin's `.claude` or `.agents` serves that plugin's developers, and is no part of it. */
function pluginOf(skillFolder: string): string | null {
  for (const folder of foldersUpFrom(skillFolder)) {
    const manifest = join(folder, ".claude-plugin", "plugin.json");
    if (existsSync(manifest)) {
      const name: unknown = getNodeValue(readJson(manifest).root)?.name;
      return typeof name === "string" && name ? name : basename(folder);
    }
    if ([".claude", ".agents"].includes(basename(folder)) || existsSync(join(folder, ".git"))) break;
  }
  return null;
}
