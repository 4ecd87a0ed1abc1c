// What OpenCode asks of a skill's frontmatter.
import { fieldOf, type Tree } from "../../data/tree.js";
import {
  type Fault,
  findRepeatedKey,
  isText,
  NO_DESCRIPTION,
  NO_FRONTMATTER,
  NO_NAME,
  parseMended,
} from "../skill-rules.js";

const FRONTMATTER = /^\uFEFF?---[ \t]*(?:yaml|yml|json)?\r?\n(.*?)(?:\n---|$)/s;

export function findFault(text: string): Fault | null {
  const [, source] = FRONTMATTER.exec(text) ?? [];
  if (source === undefined) return NO_FRONTMATTER;
  // Its parser takes a tab for an indent.
  const yaml = `${source.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length))}\n`;
  const tree = parseMended(yaml, /^---\r?\n/.test(text) ? mendLine : (line) => line);
  const [name, description] = [fieldOf(tree, "name"), fieldOf(tree, "description")];
  if (!name || name.value === null) return NO_NAME;
  if (!description || description.value === null) return NO_DESCRIPTION;
  const notText = [name, description].find((field) => !isText(field));
  if (notText) return ["YAML does not read this value as text", "Put it in quotes.", notText.line];
  return findRepeatedKeyUnder(tree);
}

function findRepeatedKeyUnder(tree: Tree): Fault | null {
  const inner = tree.items ?? tree.entries?.map(([, value]) => value) ?? [];
  return findRepeatedKey(tree, () => true) ?? inner.map(findRepeatedKeyUnder).find(Boolean) ?? null;
}

/** Where the YAML is broken, OpenCode tries again with each unquoted value that holds a colon as a block. */
export function mendLine(line: string): string {
  return line.replace(/^([a-z_]\w*)\s*:\s*(?![\s"'])(.*:.*)$/i, "$1: |-\n  $2");
}
