// Temporary folders that do not outlive the run.

import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FatalAgentError, messageOf } from "../../core/errors.js";
import { isRunning } from "./tree.js";

// The model sees the path, so the name must not say that skills are being measured.
const FOLDER_NAME = /^tf-work-(\d+)-\w{6}$/;
// Windows keeps a folder locked for a moment after a process in it is killed.
const REMOVE_OPTIONS = { recursive: true, force: true, maxRetries: 5 };
const STALE_AFTER_MS = 3_600_000;

const inUse = new Set<string>();
let hasRemovedStale = false;
let shared: string | undefined;

// A second Ctrl-C exits without waiting for the trials.
process.on("exit", () => inUse.forEach(removeNow));

export async function inPrivateFolder<T>(work: (root: string) => Promise<T>): Promise<T> {
  const root = create();
  inUse.add(root);
  try {
    return await work(root);
  } finally {
    await rm(root, REMOVE_OPTIONS).then(
      () => inUse.delete(root),
      () => {},
    );
  }
}

/** One folder for what is too costly to make for each trial. It is removed when the process exits. */
export function sharedPrivateFolder(): string {
  shared ??= create();
  inUse.add(shared);
  return shared;
}

function create(): string {
  try {
    if (!hasRemovedStale) removeStaleFolders();
    return realpathSync.native(mkdtempSync(join(tmpdir(), `tf-work-${process.pid}-`)));
  } catch (error) {
    throw new FatalAgentError(`no temporary folder could be made (${messageOf(error)}). Check TMPDIR.`);
  }
}

/** Cleans up after a run that was killed. Only old folders go, since the pid of a run in another container cannot be seen. */
function removeStaleFolders(): void {
  hasRemovedStale = true;
  for (const name of readdirSync(tmpdir())) {
    const [path, pid] = [join(tmpdir(), name), FOLDER_NAME.exec(name)?.[1]];
    const stats = pid ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
    if (stats && Date.now() - stats.mtimeMs > STALE_AFTER_MS && !isRunning(Number(pid))) removeNow(path);
  }
}

function removeNow(path: string): void {
  try {
    rmSync(path, REMOVE_OPTIONS);
  } catch {
    // It is another user's, or still held. A later run tries again.
  }
}
