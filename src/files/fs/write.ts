// Writes a file atomically.
// The write-file-atomic package is not used, because it would put in place a file that a full disk cut short.

import { randomBytes } from "node:crypto";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../core/errors.js";
import { isRunning } from "../../io/process/tree.js";
import { displayPath, isFile, nearestExisting } from "./paths.js";
import { withFileErrors } from "./text-file.js";

const TEMP_FILE_NAME = /^\.triggerfit-(\d+)-[\da-f]{12}$/;

/** Follows a link, and keeps the file's mode and owner. */
export function writeText(path: string, text: string): void {
  checkWritable(path);
  withFileErrors("write", path, () => {
    mkdirSync(dirname(path), { recursive: true });
    const target = existsSync(path) ? realpathSync(path) : path;
    const tempFile = writeTempFile(target, text);
    try {
      renameSync(tempFile, target);
    } finally {
      removeTempFile(tempFile);
    }
  });
}

/** Writes `text` to a temporary file beside `target`, with the same mode and owner. Returns its path. */
export function writeTempFile(target: string, text: string): string {
  const old = statSync(target, { throwIfNoEntry: false });
  const tempFile = join(dirname(target), `.triggerfit-${process.pid}-${randomBytes(6).toString("hex")}`);
  try {
    writeFileSync(tempFile, text, { flag: "wx", flush: true, mode: old ? 0o600 : 0o666 });
    if (old) {
      keepOwner(tempFile, old);
      chmodSync(tempFile, old.mode);
    }
    return tempFile;
  } catch (error) {
    removeTempFile(tempFile);
    throw error;
  }
}

export function removeTempFile(tempFile: string): void {
  try {
    rmSync(tempFile, { force: true });
  } catch {
    // A failed clean-up must not hide the result of the write.
  }
}

/** Removes the temporary files that a killed process left beside a file. */
export function removeStaleTempFiles(path: string): void {
  const folder = dirname(realpathSync(path));
  for (const name of withFileErrors("read", folder, () => readdirSync(folder))) {
    const pid = Number(TEMP_FILE_NAME.exec(name)?.[1]);
    // In a container, the killed process may have had the same pid as this one.
    if (pid && (pid === process.pid || !isRunning(pid))) removeTempFile(join(folder, name));
  }
}

/**
 * Lets a command fail before it spends money on a result that it could not save.
 * Both the file and its folder must be writable: a rename alone would replace a read-only file.
 */
export function checkWritable(path: string): void {
  // Replacing a device, a pipe or a dangling link would destroy it.
  if (withFileErrors("write", path, () => lstatSync(path, { throwIfNoEntry: false })) && !isFile(path))
    throw new InputError(
      `Cannot write ${displayPath(path)}: it is not a plain file, or a link to one. Remove it, or name another.`,
    );
  const nearest = nearestExisting(path);
  withFileErrors("write", path, () => accessSync(nearest === path ? path : `${nearest}/.`, constants.W_OK));
  if (nearest !== path) return;
  const folder = dirname(realpathSync(path));
  withFileErrors("write", folder, () => accessSync(folder, constants.W_OK));
}

function keepOwner(path: string, { uid, gid }: { uid: number; gid: number }): void {
  try {
    chownSync(path, uid, gid);
  } catch {
    // Only root may change a file's owner.
  }
}
