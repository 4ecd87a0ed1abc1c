// Runs commands in processes that are kept for the next one. Most of a short command's time goes to loading
// libraries, so `npm test` uses this. `npm run test:slow` runs the same tests with a new process for each command.
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const CHILD = fileURLToPath(new URL("./reused-process-child.js", import.meta.url));

const idle = [];

/** Gives what `execa` would. The promise has `kill`, which signals the real process. */
export function runInReusedProcess(args, { cwd, env }) {
  const child = idle.pop() ?? fork(CHILD, { env, execArgv: [], stdio: ["ignore", "pipe", "pipe", "ipc"] });
  const end = randomUUID();
  const exited = new AbortController();
  child.send({ args, cwd, env, end });

  const result = (async () => {
    const ending = Promise.race([
      once(child, "message", exited).then(([exitCode]) => ({ exitCode })),
      once(child, "exit", exited).then(([exitCode, signal]) => ({
        exitCode: exitCode ?? undefined,
        signal: signal ?? undefined,
      })),
    ]);
    const [stdout, stderr, status] = await Promise.all([
      readUntil(child.stdout, end),
      readUntil(child.stderr, end),
      ending,
    ]);
    exited.abort();
    // A signal may still be on its way, so a process that was sent one is not used again.
    if (child.killed || child.exitCode !== null || child.signalCode !== null) child.kill("SIGKILL");
    else idle.push(child);
    return { stdout, stderr, failed: status.exitCode !== 0, ...status };
  })();
  let isRunning = true;
  const finished = result.finally(() => {
    isRunning = false;
  });
  return Object.assign(finished, { kill: (signal) => isRunning && child.kill(signal) });
}

/** What the stream gives before `end`, or before it closes, without the last line break. */
function readUntil(stream, end) {
  return new Promise((resolve) => {
    let text = "";
    const finish = () => {
      stream.off("data", add).off("close", finish);
      resolve(text.replace(end, "").replace(/\r?\n$/, ""));
    };
    const add = (chunk) => {
      text += chunk;
      if (text.endsWith(end)) finish();
    };
    stream.setEncoding("utf8").on("data", add).on("close", finish);
  });
}
