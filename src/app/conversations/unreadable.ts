// Transcripts in a form that is not read. They are counted, so that no conversation is lost in silence.
import { displayPath } from "../../files/fs/paths.js";
import { groupBy } from "../../util/group-by.js";
import { plural } from "../../util/text.js";
import type { ListedFile } from "./list-files.js";
import { isOneObject, LONGEST_LINE, type ReadContext } from "./rows.js";

interface UnreadableForm {
  cause: string;
  cure: string;
}

const COMPRESSED = {
  cause: "that Codex has compressed",
  cure: "Unpack copies of this project's with `zstd -d`, and give their folder to `cases import`.",
};
const LARGE_OBJECT = {
  cause: `saved as one JSON object of over ${LONGEST_LINE / 1e6} MB`,
  cure: "Make a .jsonl copy with `jq -c '.messages[]'`, and give that to `cases import`.",
};

/** Null if the file is in a form that is read. */
export function unreadableFormOf({ path, bytes }: ListedFile): UnreadableForm | null {
  if (path.endsWith(".zst")) return COMPRESSED;
  return isOneObject(path) && bytes > LONGEST_LINE ? LARGE_OBJECT : null;
}

/** Warns once for each form among `files`. */
export function warnOfUnreadable(files: readonly ListedFile[], { warn }: ReadContext): void {
  for (const [form, [first, ...others]] of groupBy(files, unreadableFormOf)) {
    if (!form || !first) continue;
    const example = `${others.length > 0 ? ", such as" : ":"} ${displayPath(first.path)}`;
    warn(`Did not read ${plural(others.length + 1, "conversation")} ${form.cause}${example}. ${form.cure}`);
  }
}
