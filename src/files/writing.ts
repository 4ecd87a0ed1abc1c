// Replaces a file whole, or not at all. write-file-atomic would rename a file that a full disk had cut short.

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
import { InputError } from "../core/errors.js";
import { isRunning } from "../processes/tree.js";
import { isFile, nearestExisting, shown } from "./paths.js";
import { attempt } from "./text-file.js";

const DRAFT_NAME = /^\.triggerfit-(\d+)-[\da-f]{12}$/;

/** Through a link, and keeping the file's mode and owner. */
export function writeText(path: string, text: string): void {
  checkWritable(path);
  attempt("write", path, () => {
    mkdirSync(dirname(path), { recursive: true });
    const target = existsSync(path) ? realpathSync(path) : path;
    const draft = draftBeside(target, text);
    try {
      renameSync(draft, target);
    } finally {
      removeDraft(draft);
    }
  });
}

/** Saves a text whole beside `target`, with its mode and owner, for a rename to put in its place. Gives its path. */
export function draftBeside(target: string, text: string): string {
  const old = statSync(target, { throwIfNoEntry: false });
  const draft = join(dirname(target), `.triggerfit-${process.pid}-${randomBytes(6).toString("hex")}`);
  try {
    writeFileSync(draft, text, { flag: "wx", flush: true, mode: old ? 0o600 : 0o666 });
    if (old) {
      keepOwner(draft, old);
      chmodSync(draft, old.mode);
    }
    return draft;
  } catch (error) {
    removeDraft(draft);
    throw error;
  }
}

export function removeDraft(draft: string): void {
  try {
    rmSync(draft, { force: true });
  } catch {
    // This must not hide how the writing itself went.
  }
}

/** Removes the drafts that a killed process left beside a file. */
export function removeStaleDrafts(path: string): void {
  const folder = dirname(realpathSync(path));
  for (const name of attempt("read", folder, () => readdirSync(folder))) {
    const pid = Number(DRAFT_NAME.exec(name)?.[1]);
    // In a container, the killed process may have had this one's id.
    if (pid && (pid === process.pid || !isRunning(pid))) removeDraft(join(folder, name));
  }
}

/** So that nothing is spent on what could not be saved. A rename needs the folder, and would get past a read-only file. */
export function checkWritable(path: string): void {
  // Replacing a device, a pipe or a link that leads nowhere would destroy it.
  if (attempt("write", path, () => lstatSync(path, { throwIfNoEntry: false })) && !isFile(path))
    throw new InputError(
      `Cannot write ${shown(path)}: it is not a plain file, or a link to one. Remove it, or name another.`,
    );
  const nearest = nearestExisting(path);
  attempt("write", path, () => accessSync(nearest === path ? path : `${nearest}/.`, constants.W_OK));
  if (nearest !== path) return;
  const folder = dirname(realpathSync(path));
  attempt("write", folder, () => accessSync(folder, constants.W_OK));
}

function keepOwner(path: string, { uid, gid }: { uid: number; gid: number }): void {
  try {
    chownSync(path, uid, gid);
  } catch {
    // Only root may give a file away.
  }
}
