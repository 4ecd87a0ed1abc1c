// Transcripts in a form that is not read. They are counted, so that no conversation is lost in silence.
import { displayPath } from "../../files/fs/paths.js";
import { plural } from "../../util/text.js";
import type { ListedFile } from "./list-files.js";
import { isOneObject, LONGEST_LINE } from "./rows.js";

const FORMS = [
  {
    matches: ({ path }: ListedFile): boolean => path.endsWith(".zst"),
    cause: "that Codex has compressed",
    cure: "Unpack copies of this project's with `zstd -d`, and give their folder to `cases import`.",
  },
  {
    matches: ({ path, bytes }: ListedFile): boolean => isOneObject(path) && bytes > LONGEST_LINE,
    cause: `saved as one JSON object of over ${LONGEST_LINE / 1e6} MB`,
    cure: "Make a .jsonl copy with `jq -c '.messages[]'`, and give that to `cases import`.",
  },
];

export class UnreadableTranscripts {
  readonly #found = new Map<(typeof FORMS)[number], { first: string; count: number }>();

  /** Counts the file and gives true, unless it is in a form that is read. */
  take(file: ListedFile): boolean {
    const form = FORMS.find(({ matches }) => matches(file));
    if (!form) return false;
    const { first = file.path, count = 0 } = this.#found.get(form) ?? {};
    this.#found.set(form, { first, count: count + 1 });
    return true;
  }

  /** One for each form that was found. */
  warnings(): string[] {
    return Array.from(
      this.#found,
      ([{ cause, cure }, { first, count }]) =>
        `Did not read ${plural(count, "conversation")} ${cause}${count > 1 ? ", such as" : ":"} ${displayPath(first)}. ${cure}`,
    );
  }
}
