// The SKILL.md that a trial gets. It is the author's own, with the description under test.
// Fields that could grant a permission or run a program are removed.
import { isDeepStrictEqual } from "node:util";
import { stringify } from "yaml";
import { orFileError } from "../../core/diagnostics.js";
import type { SourcedSkill } from "../../core/ports.js";
import type { SkillSource } from "../../core/skills/source.js";
import { memoize, memoizeByObject } from "../../util/memoize.js";
import { pick } from "../../util/objects.js";
import { parseFrontmatter, requireDescription, TOP_LEVEL_KEY_BREAK } from "./frontmatter.js";
import { replaceDescription } from "./replace-description.js";

/**
 * These fields only affect the listing, or do nothing.
 * It is an allowlist, because a new field could be as powerful as `allowed-tools` or `hooks`.
 */
const ALLOWED_FIELDS = [
  ...["name", "description", "when_to_use", "disable-model-invocation", "user-invocable", "paths"],
  ...["argument-hint", "arguments", "license", "compatibility", "metadata", "version"],
];
/** A client may take these for line ends, and so find a field hidden after one. */
const UNUSUAL_LINE_END = /\r(?!\n)|[\u0085\u2028\u2029]/;

const rendererFor = memoizeByObject(({ text, folder }: SkillSource) => {
  const file = `${folder}/SKILL.md`;
  return memoize((wanted: string) => {
    const isOwn = requireDescription(parseFrontmatter(text, file), file).description === wanted;
    return keepAllowedFields(isOwn ? text : replaceDescription(text, wanted, file), file);
  });
});

/** Memoized, because every trial needs the text of every skill. */
export function renderStagedSkill({ description, source }: SourcedSkill): string {
  return rendererFor(source)(description);
}

/** Changes as few bytes as it can, since quoting or invalid YAML can change how a client lists the skill. */
function keepAllowedFields(text: string, file: string): string {
  const { source, offset, fields, yamlErrors } = parseFrontmatter(text, file);
  const kept = pick(fields, ALLOWED_FIELDS);
  const withSource = (yaml: string): string =>
    text.slice(0, offset) + yaml + text.slice(offset + source.length);
  const edited = source
    .split(TOP_LEVEL_KEY_BREAK)
    .map((block) => {
      const key = /^[\w.-]+(?=[ \t]*:)/.exec(block)?.[0];
      if (key === undefined || ALLOWED_FIELDS.includes(key)) return block;
      return yamlErrors.length > 0 ? `unused-${block}` : "";
    })
    .join("");
  const readBack = orFileError(() => parseFrontmatter(withSource(edited), file));
  const remaining =
    "fields" in readBack && Object.entries(readBack.fields).filter(([key]) => !key.startsWith("unused-"));
  if (remaining && isDeepStrictEqual(Object.fromEntries(remaining), kept) && !UNUSUAL_LINE_END.test(edited))
    return withSource(edited);
  const rewritten = stringify(kept, {
    defaultStringType: "QUOTE_DOUBLE",
    defaultKeyType: "PLAIN",
    lineWidth: 0,
  });
  return withSource(rewritten.replace(new RegExp(UNUSUAL_LINE_END, "g"), " "));
}
