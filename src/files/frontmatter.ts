import { isMap, isNode, parseDocument } from "yaml";
import { InputError } from "../core/errors.js";
import { oneLine } from "../core/text.js";

const FENCED = /^(\uFEFF?\s*---[ \t]*\r?\n)((?:[^\n]*\n)*?)---[ \t]*(?:\r?\n|$)/;

export interface Frontmatter {
  /** The YAML text, and where in the file it starts. */
  source: string;
  offset: number;
  fields: Record<string, unknown>;
  description: string;
  /** Where the description's value stands in `source`. */
  range: [start: number, end: number];
  body: string;
}

/** Reads the head of a SKILL.md. `file` is only for messages. */
export function parseFrontmatter(text: string, file: string): Frontmatter {
  const match = FENCED.exec(text);
  if (!match && /^\uFEFF?---\r[^\n]/.test(text)) {
    throw new InputError(`${file}:1: its lines end in CR alone. Save it with LF or CRLF line ends.`);
  }
  if (!match) {
    throw new InputError(
      `${file}:1: there is no frontmatter. Start the file with name and description between two "---" lines.`,
    );
  }
  const [whole, opening = "", source = ""] = match;
  const document = parseDocument(source, { prettyErrors: false, logLevel: "silent" });
  const invalid = (position: number, cause: string): InputError => {
    const line = text.slice(0, opening.length + position).split("\n").length;
    return new InputError(
      `${file}:${line}: the frontmatter is not valid YAML (${cause}). Mend that line; a value that holds ": " needs quotes.`,
    );
  };
  const [error] = document.errors;
  if (error) throw invalid(error.pos[0], error.message);

  let fields: Record<string, unknown>;
  try {
    fields = isMap(document.contents) ? document.toJS() : {};
  } catch (aliasError) {
    throw invalid(0, (aliasError as Error).message);
  }
  const node = document.get("description", true);
  if (
    typeof fields.description !== "string" ||
    !oneLine(fields.description) ||
    !isNode(node) ||
    !node.range
  ) {
    throw new InputError(
      `${file}: the frontmatter has no description text. Add a line such as "description: What it does."`,
    );
  }
  return {
    source,
    offset: opening.length,
    fields,
    description: oneLine(fields.description),
    range: [node.range[0], node.range[1]],
    body: text.slice(whole.length),
  };
}
