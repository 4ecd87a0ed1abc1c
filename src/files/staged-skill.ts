// The SKILL.md that a trial gets. It is the author's own, with the description under test.
// Fields that could grant a permission or run a program are removed.
import { isDeepStrictEqual } from "node:util";
import { stringify } from "yaml";
import { picked } from "../core/objects.js";
import type { SourcedSkill } from "../core/ports.js";
import { orFileError } from "../core/remarks.js";
import { remembering, rememberingObjects } from "../core/remembering.js";
import type { SkillSource } from "../core/sources.js";
import { withDescription } from "./description-edit.js";
import { described, parseFrontmatter, TOP_LEVEL_KEY_BREAK } from "./frontmatter.js";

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

const rendererFor = rememberingObjects(({ text, folder }: SkillSource) => {
  const file = `${folder}/SKILL.md`;
  return remembering((wanted: string) => {
    const isOwn = described(parseFrontmatter(text, file), file).description === wanted;
    return keepAllowedFields(isOwn ? text : withDescription(text, wanted, file), file);
  });
});

/** Memoized, because every trial needs the text of every skill. */
export function stagedText({ description, source }: SourcedSkill): string {
  return rendererFor(source)(description);
}

/** Changes as few bytes as it can, since quoting or invalid YAML can change how a client lists the skill. */
function keepAllowedFields(text: string, file: string): string {
  const { source, offset, fields, faults: yamlErrors } = parseFrontmatter(text, file);
  const kept = picked(fields, ALLOWED_FIELDS);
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
