// Starts a program, hands on its output, and ends it together with every process that it started.

import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import type { Readable } from "node:stream";
import { execa } from "execa";
import type { Environment } from "../environment.js";
import { killTree, WINDOWS } from "./tree.js";

const MAX_LINE_CHARACTERS = 20_000_000;
const STDERR_TAIL_CHARACTERS = 2000;
/** How long a program may take to renew a login. A lock that is older was left behind. */
const MAX_RENEWAL_MS = 10_000;
const LOCK_POLL_MS = 50;
/** Once the program has ended, only a helper that `killTree` did not find keeps its pipes open for so long. */
const DRAIN_MS = 2000;

export interface ProcessOptions {
  /** A program and its arguments, which no shell reads, or else a line for the shell. */
  command: readonly [string, ...string[]] | { shell: string };
  cwd: string;
  /** The program's whole environment. Nothing is inherited. */
  env: Environment;
  input?: string;
  /** A folder made for this program alone. Any process that works in it is ended too. */
  root?: string;
  /** The name of a variable that gets a unique value, by which detached helpers are found. */
  markerVariable?: string;
  /** Files that exist while the program renews a login. An abort waits until they are gone. */
  loginLocks?: readonly string[];
  timeoutMs?: number;
  /** For each of stdout and stderr. */
  maxOutputCharacters?: number;
}

export interface OutputListener {
  onLine(line: string, stream: "out" | "error"): void;
  /** The program is ended as soon as one of these aborts. */
  until: readonly AbortSignal[];
}

export interface ProcessExit {
  /** Why it could not be started, such as ENOENT. */
  startError: string | null;
  /** Null if a signal ended it, or it never started. */
  exitCode: number | null;
  /** For messages: "exit code 1", or a signal's name. */
  status: string;
  /** The limit for which it was ended, if any. */
  exceeded: "time" | "output" | null;
  /** The end of its standard error. */
  stderrTail: string;
}

/** Each line of the two texts ends with "\n". */
export type CollectedOutput = ProcessExit & { stdout: string; stderr: string };

const running = new Set<() => void>();

// A second Ctrl-C exits without waiting for the trials. This must come before their folders are removed.
process.prependListener("exit", () => {
  for (const kill of running) kill();
});

/** Runs a program to its end, to a limit or to an abort. No process that it started is left running. */
export async function runProcess(
  options: ProcessOptions,
  { onLine, until }: OutputListener,
): Promise<ProcessExit> {
  const { root, markerVariable = "TF_TREE", loginLocks = [], timeoutMs, maxOutputCharacters } = options;
  const id = randomUUID();
  const marker = { folder: root, variable: `${markerVariable}=${id}` };
  const child = spawn({ ...options, env: { ...options.env, [markerVariable]: id } });

  let exceeded: ProcessExit["exceeded"] = null;
  const kill = (): void => {
    if (running.delete(kill)) killTree(child, marker);
  };
  const closePipes = (): void => {
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  const stopAt = (limit: ProcessExit["exceeded"]): void => {
    exceeded ??= limit;
    kill();
    closePipes();
  };
  // Killed halfway through a renewal, it would leave its lock, and might have used up the old token without saving the new.
  let renewalDeadline: number | undefined;
  const isRenewingLogin = (): boolean => {
    renewalDeadline ??= Date.now() + MAX_RENEWAL_MS;
    return Date.now() < renewalDeadline && loginLocks.some(isHeld);
  };
  const abort = (): void => {
    if (running.has(kill) && !killTree(child, marker, isRenewingLogin))
      return void setTimeout(abort, LOCK_POLL_MS);
    running.delete(kill);
    closePipes();
  };
  const isAborted = (): boolean => until.some(({ aborted }) => aborted);

  running.add(kill);
  for (const signal of until) signal.addEventListener("abort", abort);
  if (isAborted()) abort();
  const timer = timeoutMs === undefined ? undefined : setTimeout(stopAt, timeoutMs, "time");
  child.once("exit", () => {
    clearTimeout(timer);
    kill();
    // `setImmediate` lets the pipes be read once more, so that a busy machine loses no output.
    setTimeout(() => setImmediate(closePipes), DRAIN_MS).unref();
  });

  let stderrTail = "";
  const limit = { maxCharacters: maxOutputCharacters ?? Infinity, onExceeded: () => stopAt("output") };
  const flushes = [
    readLines(child.stdout, limit, (line) => isAborted() || onLine(line, "out")),
    readLines(child.stderr, limit, (line) => {
      stderrTail = `${stderrTail}\n${line}`.slice(-STDERR_TAIL_CHARACTERS);
      if (!isAborted()) onLine(line, "error");
    }),
  ];
  const { code, signal, exitCode } = await child;
  clearTimeout(timer);
  kill();
  // After an abort the last line may be cut in the middle of a key, which could then not be redacted.
  if (!exceeded && !isAborted()) for (const flush of flushes) flush();
  for (const other of until) other.removeEventListener("abort", abort);
  const neverStarted = child.pid === undefined || code === "ENOENT";
  return {
    startError: neverStarted ? (code ?? "unknown") : null,
    exitCode: exitCode ?? null,
    status: signal ?? `exit code ${exitCode}`,
    exceeded,
    stderrTail: stderrTail.trim(),
  };
}

/** The same, for output that is wanted as a whole. */
export async function collectOutput(
  options: ProcessOptions & { maxOutputCharacters: number },
  signal: AbortSignal,
): Promise<CollectedOutput> {
  const printed = { out: "", error: "" };
  const exit = await runProcess(options, {
    onLine(line, stream) {
      printed[stream] += `${line.replace(/\r$/, "")}\n`;
    },
    until: [signal],
  });
  return { ...exit, stdout: printed.out, stderr: printed.error };
}

function spawn({ command, cwd, env, input = "" }: ProcessOptions) {
  const shell = "shell" in command;
  const [file, ...args] = shell ? [command.shell] : command;
  // In a process group of its own it does not get a terminal's Ctrl-C, which would end it and leave its children.
  const detached = !WINDOWS;
  return execa(file, args, {
    shell,
    cwd,
    env,
    input,
    detached,
    extendEnv: false,
    buffer: false,
    reject: false,
  });
}

function isHeld(lock: string): boolean {
  try {
    return Date.now() - statSync(lock).mtimeMs < MAX_RENEWAL_MS;
  } catch {
    return false;
  }
}

/**
 * Lines are handed on at once, not through a promise, since the program may be about to pay for another request.
 * The result hands on a last line that has no line break, for a pipe that was closed from our side.
 */
function readLines(
  stream: Readable | null,
  { maxCharacters, onExceeded }: { maxCharacters: number; onExceeded(): void },
  onLine: (line: string) => void,
): () => void {
  let partial = "";
  let characters = 0;
  const flush = (): void => {
    if (partial) onLine(partial);
    partial = "";
  };
  // The decoder keeps a character whole across two chunks.
  stream?.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    characters += chunk.length;
    for (const line of lines) onLine(line);
    if (characters > maxCharacters || partial.length > MAX_LINE_CHARACTERS) onExceeded();
  });
  stream?.on("end", flush);
  return flush;
}
