import { statSync } from "node:fs";
import type { Readable } from "node:stream";
import { execa } from "execa";
import { killTree, WINDOWS } from "./tree.js";

const LONGEST_LINE = 20_000_000;
const KEPT_OF_ERRORS = 2000;
/** A lock that is older was left behind. */
const LONGEST_RENEWAL_MS = 10_000;
const LOCK_POLL_MS = 50;

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Start {
  /** The program and its arguments. No shell reads them. */
  command: readonly [string, ...string[]];
  cwd: string;
  env: Environment;
  input: string;
  /** Whatever works in this folder ends with the program. */
  root: string;
  loginLocks: readonly string[];
}

export interface Listener {
  onLine(line: string, stream: "out" | "error"): void;
  /** The program ends as soon as one of these aborts. */
  until: readonly AbortSignal[];
}

export interface Exit {
  /** Why it could not be started. */
  startError: string | null;
  status: string;
  /** The end of its standard error. */
  said: string;
}

const running = new Set<() => void>();

// A second Ctrl-C exits without waiting for the trials. This comes before their folders are removed.
process.prependListener("exit", () => {
  for (const end of running) end();
});

/** Runs a program to its end, or until it is no longer wanted. Nothing that it started is left. */
export async function runProcess(
  { command: [file, ...args], cwd, env, input, root, loginLocks }: Start,
  { onLine, until }: Listener,
): Promise<Exit> {
  // A process group of its own also keeps a terminal's Ctrl-C from it, which would end it without its children.
  const child = execa(file, args, {
    cwd,
    env,
    input,
    extendEnv: false,
    detached: !WINDOWS,
    buffer: false,
    reject: false,
  });
  const end = (): void => {
    if (running.delete(end)) killTree(child, { folder: root });
  };
  const cutOff = (): void => {
    end();
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  let deadline: number | undefined;
  // Ended halfway through a renewal, it would leave its lock, and might have spent the old token without saving the new.
  const isRenewing = (): boolean => {
    deadline ??= Date.now() + LONGEST_RENEWAL_MS;
    return Date.now() < deadline && loginLocks.some(isHeld);
  };
  const abandon = (): void => {
    if (running.has(end) && !killTree(child, { folder: root }, isRenewing))
      return void setTimeout(abandon, LOCK_POLL_MS);
    running.delete(end);
    cutOff();
  };
  running.add(end);
  for (const signal of until) signal.addEventListener("abort", abandon);
  if (until.some(({ aborted }) => aborted)) abandon();
  child.once("exit", end);

  let said = "";
  const wanted = (): boolean => !until.some(({ aborted }) => aborted);
  eachLine(child.stdout, cutOff, (line) => wanted() && onLine(line, "out"));
  eachLine(child.stderr, cutOff, (line) => {
    said = `${said}\n${line}`.slice(-KEPT_OF_ERRORS);
    if (wanted()) onLine(line, "error");
  });
  const { code, signal, exitCode } = await child;
  end();
  for (const other of until) other.removeEventListener("abort", abandon);
  const neverRan = child.pid === undefined || code === "ENOENT";
  return {
    startError: neverRan ? (code ?? "unknown") : null,
    status: signal ?? `exit code ${exitCode}`,
    said: said.trim(),
  };
}

function isHeld(lock: string): boolean {
  try {
    return Date.now() - statSync(lock).mtimeMs < LONGEST_RENEWAL_MS;
  } catch {
    return false;
  }
}

/** Lines are handed on at once, not through a promise, since the program may be about to pay for another request. */
function eachLine(stream: Readable | null, onOverflow: () => void, onLine: (line: string) => void): void {
  let rest = "";
  // The decoder keeps a character whole across two chunks.
  stream?.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) onLine(line);
    if (rest.length > LONGEST_LINE) onOverflow();
  });
  stream?.on("end", () => rest && onLine(rest));
}
