// Replaces several files, all or none.
import { readFileSync, realpathSync, renameSync } from "node:fs";
import { InputError, messageOf } from "../../core/errors.js";
import { firstNames } from "../../util/text.js";
import { displayPath } from "./paths.js";
import { withFileErrors } from "./text-file.js";
import { checkWritable, removeTempFile, writeTempFile } from "./write.js";

export interface FileReplacement {
  path: string;
  /** The text that the file must still have. */
  before: string;
  after: string;
}

interface StagedReplacement extends FileReplacement {
  target: string;
  tempFile: string;
  /** A copy of the old text. It is written beforehand, so that a rollback needs no free disk space. */
  backup: string;
}

/**
 * Every new text is on disk before the first file is replaced. A failure after that restores the old texts.
 * The function is synchronous, so a signal handler cannot interrupt it.
 */
export function replaceFiles(replacements: readonly FileReplacement[]): void {
  const tempFiles: string[] = [];
  const replaced: StagedReplacement[] = [];
  const stage = ({ path, before, after }: FileReplacement): StagedReplacement => {
    checkWritable(path);
    return withFileErrors("write", path, () => {
      const target = realpathSync(path);
      const save = (text: string): string => {
        const tempFile = writeTempFile(target, text);
        tempFiles.push(tempFile);
        return tempFile;
      };
      return { path, before, after, target, tempFile: save(after), backup: save(before) };
    });
  };
  try {
    for (const file of replacements.map(stage)) {
      // Two skills may be links to one file.
      if (hasText(file, file.after)) continue;
      if (!hasText(file, file.before))
        throw new InputError(`${displayPath(file.path)} was edited while it was being rewritten. Try again.`);
      withFileErrors("write", file.path, () => renameSync(file.tempFile, file.target));
      replaced.push(file);
    }
  } catch (error) {
    const notRestored = replaced.filter((file) => !rollBack(file)).map(({ path }) => displayPath(path));
    const state =
      notRestored.length > 0
        ? `These were rewritten, and could not be put back: ${firstNames(notRestored, 10)}. Run apply to write the rest.`
        : "No file was changed.";
    throw new InputError(`${messageOf(error)} ${state}`);
  } finally {
    for (const tempFile of tempFiles) removeTempFile(tempFile);
  }
}

function hasText({ path, target }: StagedReplacement, text: string): boolean {
  return withFileErrors("read", path, () => readFileSync(target)).equals(Buffer.from(text));
}

/** Leaves the file alone if someone has edited it since it was replaced. */
function rollBack(file: StagedReplacement): boolean {
  try {
    if (!hasText(file, file.after)) return false;
    renameSync(file.backup, file.target);
    return true;
  } catch {
    return false;
  }
}
