import { type ChildProcess, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export const WINDOWS = process.platform === "win32";
const LINUX = process.platform === "linux";

interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  cwd: () => string;
  environment: () => string[];
}

/** How to recognize an orphan, which is a process whose parent has ended. Either sign is enough. */
interface OrphanMarker {
  /** A NAME=value that only this tree was given. */
  variable: string;
  /** A folder that only this tree works in. */
  folder?: string | undefined;
}

/**
 * Ends the leader of a process group, and all that it started. Agents start their shells in groups of
 * their own, so killing the group is not enough. On Linux, orphans are found too, by their marker.
 * `shouldSpare` is asked while all of them are paused. If it says yes, they go on running and the result is false.
 */
export function killTree(
  { pid, exitCode }: Pick<ChildProcess, "pid" | "exitCode">,
  { variable, folder }: OrphanMarker,
  shouldSpare: () => boolean = () => false,
): boolean {
  // On Windows the pid of a process that has ended finds no children, and may be another's by now.
  if (pid === undefined || (WINDOWS && exitCode !== null)) return true;
  if (WINDOWS) {
    if (shouldSpare()) return false;
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return true;
  }

  // Each is stopped first, so that it can neither start another nor leave orphans while the rest are looked for.
  const groups = new Set([pid]);
  const found = new Set<number>();
  const isMarked = ({ cwd, environment }: ProcessInfo): boolean =>
    (folder !== undefined && `${cwd()}/`.startsWith(`${folder}/`)) || environment().includes(variable);
  const belongs = (other: ProcessInfo): boolean =>
    groups.has(other.group) || found.has(other.parent) || isMarked(other);
  sendSignal(-pid, "SIGSTOP");
  for (let known = -1; known < found.size; ) {
    known = found.size;
    for (const other of LINUX ? linuxProcesses() : psProcesses()) {
      if (found.has(other.pid) || other.pid === process.pid || !belongs(other)) continue;
      sendSignal(other.pid, "SIGSTOP");
      found.add(other.pid);
      if (other.group === other.pid) groups.add(other.pid);
    }
  }
  const isSpared = shouldSpare();
  for (const target of [-pid, ...found]) sendSignal(target, isSpared ? "SIGCONT" : "SIGKILL");
  return !isSpared;
}

export function isRunning(pid: number): boolean {
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
  // In a container, nobody may have reaped a killed process.
  return !/\) Z /.test(orElse(() => readFileSync(`/proc/${pid}/stat`, "latin1"), ""));
}

function sendSignal(pid: number, signal: NodeJS.Signals): void {
  orElse(() => process.kill(pid, signal), false);
}

function linuxProcesses(): ProcessInfo[] {
  return orElse(() => readdirSync("/proc"), []).flatMap((name) => {
    const stat = /^\d+$/.test(name) ? orElse(() => readFileSync(`/proc/${name}/stat`, "latin1"), "") : "";
    if (!stat) return [];
    const [, parent, group, , terminal] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    // A process that has a terminal is the user's own, even if it has gone into the folder.
    const cwd = (): string => (terminal === "0" ? orElse(() => readlinkSync(`/proc/${name}/cwd`), "") : "");
    const environment = (): string[] =>
      terminal === "0" ? orElse(() => readFileSync(`/proc/${name}/environ`, "latin1"), "").split("\0") : [];
    return { pid: Number(name), parent: Number(parent), group: Number(group), cwd, environment };
  });
}

function psProcesses(): ProcessInfo[] {
  const { stdout } = spawnSync("/bin/ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], {
    encoding: "utf8",
  });
  return [...(stdout ?? "").matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    cwd: () => "",
    environment: () => [],
  }));
}

/** A process may end at any moment, so any call about it may fail. */
function orElse<T>(operation: () => T, otherwise: T): T {
  try {
    return operation();
  } catch {
    return otherwise;
  }
}
