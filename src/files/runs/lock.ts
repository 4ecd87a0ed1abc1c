import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { InputError } from "../../core/errors.js";
import { isRunning } from "../../io/process/tree.js";
import { displayPath } from "../fs/paths.js";
import { withFileErrors } from "../fs/text-file.js";

/** A program that uses the library may try to work on one run twice at once. */
const lockedHere = new Set<string>();

/**
 * Keeps two processes from working on one run, and gives the function that lets go.
 * It goes by the holder's process and not by age, so that a run can be resumed right after kill -9.
 */
export function lockRun(folder: string): () => void {
  const path = join(folder, "lock");
  if (lockedHere.has(path))
    throw new InputError(`${displayPath(folder)} is still running, in this process. Wait for it or stop it.`);
  const holder = textOf(path);
  const pid = otherProcessIn(holder);
  if (pid !== null) {
    throw new InputError(
      `${displayPath(folder)} is still running, in process ${pid}. Wait for it or stop it. If that process is not triggerfit, delete ${displayPath(path)}.`,
    );
  }
  withFileErrors("write", path, () => {
    if (existsSync(path) && textOf(path) === holder) rmSync(path, { force: true });
    // Of two processes that get this far together, one fails here.
    writeFileSync(path, `${process.pid} ${hostname()}\n`, { flag: "wx" });
  });
  lockedHere.add(path);
  return () => {
    lockedHere.delete(path);
    rmSync(path, { force: true });
  };
}

export function isLocked(folder: string): boolean {
  const path = join(folder, "lock");
  return lockedHere.has(path) || otherProcessIn(textOf(path)) !== null;
}

/** The process that a lock names, if it is still running on this machine. */
function otherProcessIn(lock: string): number | null {
  const [pid, host] = lock.trim().split(" ");
  return host === hostname() && Number(pid) !== process.pid && isRunning(Number(pid)) ? Number(pid) : null;
}

function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
