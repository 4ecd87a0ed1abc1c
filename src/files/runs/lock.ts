import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { InputError } from "../../core/errors.js";
import { shown } from "../paths.js";
import { attempt } from "../text-file.js";

/**
 * Keeps two processes from working on one run, and gives the function that lets go.
 * It goes by the holder's process and not by age, so that a run can be resumed right after kill -9.
 */
export function lockRun(folder: string): () => void {
  const path = join(folder, "lock");
  const holder = textOf(path);
  const [pid, host] = holder.trim().split(" ");
  if (host === hostname() && isRunning(Number(pid))) {
    throw new InputError(
      `${shown(folder)} is still running, in process ${pid}. Wait for it or stop it. If that process is not triggerfit, delete ${shown(path)}.`,
    );
  }
  attempt("write", path, () => {
    if (existsSync(path) && textOf(path) === holder) rmSync(path, { force: true });
    // Of two processes that get this far together, one fails here.
    writeFileSync(path, `${process.pid} ${hostname()}\n`, { flag: "wx" });
  });
  return () => rmSync(path, { force: true });
}

function isRunning(pid: number): boolean {
  if (!(pid > 0) || pid === process.pid) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
  // In a container, nobody may have reaped a killed process.
  return !/\) Z /.test(textOf(`/proc/${pid}/stat`));
}

function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
