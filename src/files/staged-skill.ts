// The SKILL.md that a trial gets: the author's own, with the description under test and nothing that grants or runs anything.
import { isDeepStrictEqual } from "node:util";
import { stringify } from "yaml";
import { picked } from "../core/objects.js";
import type { SourcedSkill } from "../core/ports.js";
import { orFileError } from "../core/remarks.js";
import { remembering, rememberingObjects } from "../core/remembering.js";
import type { SkillSource } from "../core/sources.js";
import { withDescription } from "./description-edit.js";
import { BLOCK, described, parseFrontmatter } from "./frontmatter.js";

/** These shape a listing, or do nothing. Any other may, as `allowed-tools`, `hooks` and `context` do, or will one day. */
const KEPT = [
  ...["name", "description", "when_to_use", "disable-model-invocation", "user-invocable", "paths"],
  ...["argument-hint", "arguments", "license", "compatibility", "metadata", "version"],
];
/** A client may take these for line ends, and find a field after one. */
const ODD_LINE_END = /\r(?!\n)|[\u0085\u2028\u2029]/;

const textsOf = rememberingObjects(({ text, folder }: SkillSource) => {
  const file = `${folder}/SKILL.md`;
  return remembering((wanted: string) => {
    const isOwn = described(parseFrontmatter(text, file), file).description === wanted;
    return withKeptFields(isOwn ? text : withDescription(text, wanted, file), file);
  });
});

/** Every trial asks for each skill's. */
export function stagedText({ description, source }: SourcedSkill): string {
  return textsOf(source)(description);
}

/** The other bytes stay where they can, since a client may list a skill differently for a quote or a fault. */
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
