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
import { BLOCK, described, parseFrontmatter } from "./frontmatter.js";

/**
 * These fields only affect the listing, or do nothing.
 * It is an allowlist, because a new field could be as powerful as `allowed-tools` or `hooks`.
 */
const KEPT = [
  ...["name", "description", "when_to_use", "disable-model-invocation", "user-invocable", "paths"],
  ...["argument-hint", "arguments", "license", "compatibility", "metadata", "version"],
];
/** A client may take these for line ends, and so find a field hidden after one. */
const ODD_LINE_END = /\r(?!\n)|[\u0085\u2028\u2029]/;

const textsOf = rememberingObjects(({ text, folder }: SkillSource) => {
  const file = `${folder}/SKILL.md`;
  return remembering((wanted: string) => {
    const isOwn = described(parseFrontmatter(text, file), file).description === wanted;
    return withKeptFields(isOwn ? text : withDescription(text, wanted, file), file);
  });
});

/** Memoized, because every trial needs the text of every skill. */
export function stagedText({ description, source }: SourcedSkill): string {
  return textsOf(source)(description);
}

/** Changes as few bytes as it can, since quoting or invalid YAML can change how a client lists the skill. */
function withKeptFields(text: string, file: string): string {
  const { source, offset, fields, faults } = parseFrontmatter(text, file);
  const kept = picked(fields, KEPT);
  const withSource = (yaml: string): string =>
    text.slice(0, offset) + yaml + text.slice(offset + source.length);
  const edited = source
    .split(BLOCK)
    .map((block) => {
      const key = /^[\w.-]+(?=[ \t]*:)/.exec(block)?.[0];
      if (key === undefined || KEPT.includes(key)) return block;
      return faults.length > 0 ? `unused-${block}` : "";
    })
    .join("");
  const readBack = orFileError(() => parseFrontmatter(withSource(edited), file));
  const left =
    "fields" in readBack && Object.entries(readBack.fields).filter(([key]) => !key.startsWith("unused-"));
  if (left && isDeepStrictEqual(Object.fromEntries(left), kept) && !ODD_LINE_END.test(edited))
    return withSource(edited);
  const anew = stringify(kept, { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", lineWidth: 0 });
  return withSource(anew.replace(new RegExp(ODD_LINE_END, "g"), " "));
}
