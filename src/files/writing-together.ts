// Replaces several files, all or none.
import { readFileSync, realpathSync, renameSync } from "node:fs";
import { InputError, messageOf } from "../core/errors.js";
import { firstNames } from "../core/text.js";
import { shown } from "./paths.js";
import { attempt } from "./text-file.js";
import { checkWritable, draftBeside, removeDraft } from "./writing.js";

export interface Replacement {
  path: string;
  /** The text that the file must still have. */
  before: string;
  after: string;
}

interface Staged extends Replacement {
  target: string;
  draft: string;
  /** A copy of the old text. It is written beforehand, so that a rollback needs no free disk space. */
  backup: string;
}

/**
 * Every new text is on disk before the first file is replaced. A failure after that restores the old texts.
 * The function is synchronous, so a signal handler cannot interrupt it.
 */
export function replaceTogether(replacements: readonly Replacement[]): void {
  const drafts: string[] = [];
  const replaced: Staged[] = [];
  const stage = ({ path, before, after }: Replacement): Staged => {
    checkWritable(path);
    return attempt("write", path, () => {
      const target = realpathSync(path);
      const saved = (text: string): string => {
        const draft = draftBeside(target, text);
        drafts.push(draft);
        return draft;
      };
      return { path, before, after, target, draft: saved(after), backup: saved(before) };
    });
  };
  try {
    for (const file of replacements.map(stage)) {
      // Two skills may be links to one file.
      if (holds(file, file.after)) continue;
      if (!holds(file, file.before))
        throw new InputError(`${shown(file.path)} was edited while it was being rewritten. Try again.`);
      attempt("write", file.path, () => renameSync(file.draft, file.target));
      replaced.push(file);
    }
  } catch (error) {
    const stuck = replaced.filter((file) => !putBack(file)).map(({ path }) => shown(path));
    const state =
      stuck.length > 0
        ? `These were rewritten, and could not be put back: ${firstNames(stuck, 10)}. Run apply to write the rest.`
        : "No file was changed.";
    throw new InputError(`${messageOf(error)} ${state}`);
  } finally {
    for (const draft of drafts) removeDraft(draft);
  }
}

function holds({ path, target }: Staged, text: string): boolean {
  return attempt("read", path, () => readFileSync(target)).equals(Buffer.from(text));
}

/** Leaves the file alone if someone has edited it since it was replaced. */
function putBack(file: Staged): boolean {
  try {
    if (!holds(file, file.after)) return false;
    renameSync(file.backup, file.target);
    return true;
  } catch {
    return false;
  }
}
