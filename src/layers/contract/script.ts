// Runs a contract that is a program.
import { statSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { commandWords } from "../../core/text.js";
import type { SkillFile } from "../../files/skill-file.js";
import { peek } from "../../files/text-file.js";
import { inPrivateFolder } from "../../processes/private-folder.js";
import { type Listener, runProcess, type Start } from "../../processes/run.js";
import { WINDOWS } from "../../processes/tree.js";
import { fail, type Named, PASS, STOPPED, skip } from "./outcome.js";
import type { Surroundings } from "./requests.js";
import { PLAN, tapResults } from "./tap.js";

/** As in Automake. */
const SKIPPED = "exit code 77";

const MOST_MEGABYTES = 4;
const LINES_QUOTED = 3;

const INTERPRETERS: Record<string, string> = {
  ".js": process.execPath,
  ".mjs": process.execPath,
  ".cjs": process.execPath,
  ".py": WINDOWS ? "python" : "python3",
  ".sh": "bash",
  ".bash": "bash",
  ".rb": "ruby",
  ".pl": "perl",
  ".t": "perl",
  ".php": "php",
  ".ps1": "pwsh",
};

export async function runScript(
  path: string,
  skill: SkillFile,
  { env, seconds, signal }: Surroundings,
): Promise<Named[]> {
  const name = basename(path);
  if (peek(path).trim() === "") return [{ name, ...skip("the file is empty") }];
  const command = commandFor(path);
  if (!command) return [{ name, ...skip('it is not known how to run it: start it with a "#!" line') }];

  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(`it timed out after ${seconds} s`), seconds * 1000);
  const printed = { out: "", error: "" };
  const onLine: Listener["onLine"] = (line, stream) => {
    printed[stream] += `${line.replace(/\r$/, "")}\n`;
    if (printed[stream].length > MOST_MEGABYTES * 1e6) limit.abort(`it printed over ${MOST_MEGABYTES} MB`);
  };
  const exit = await inPrivateFolder((root) => {
    const own = { TRIGGERFIT_SKILL_DIR: dirname(skill.path), TMPDIR: root };
    const start = { command, root, cwd: dirname(path), env: { ...env, ...own }, input: "", loginLocks: [] };
    return runProcess(start, { onLine, until: [signal, limit.signal] });
  }).finally(() => clearTimeout(timer));

  if (signal.aborted) return [{ name, ...skip(STOPPED) }];
  if (exit.startError)
    return [{ name, ...fail(`${command[0]} could not be started (${exit.startError}): install it`) }];
  const lines = (printed.error.trim() || printed.out.trim()).split("\n");
  // After its message, Node prints a stack and its version.
  const said = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines.slice(-LINES_QUOTED).join(" ");
  const ending = limit.signal.aborted
    ? fail(limit.signal.reason)
    : exit.status === "exit code 0"
      ? PASS
      : exit.status === SKIPPED
        ? skip(said || SKIPPED)
        : fail(`it ended with ${exit.status}${said && `: ${said}`}`);
  const reported = tapResults(printed.out) ?? tapResults(printed.error);
  if (!reported) return [{ name, ...ending }];
  // A script that reports a failure may well exit 1 for it.
  const isExplained =
    !limit.signal.aborted && reported.some((one) => one.status === "fail" && one.name !== PLAN);
  return ending === PASS || isExplained ? reported : [...reported, { name, ...ending }];
}

/** Its own first line decides, so a script need not be executable. */
function commandFor(path: string): Start["command"] | null {
  const words = commandWords(/^#!(.*)/.exec(peek(path))?.[1] ?? "");
  const [named, ...args] = words[0]?.endsWith("/env") ? words.slice(words[1] === "-S" ? 2 : 1) : words;
  if (named) return [WINDOWS ? basename(named) : named, ...args, path];
  const interpreter = INTERPRETERS[extname(path).toLowerCase()];
  if (interpreter) return [interpreter, path];
  return statSync(path).mode & 0o111 || /\.(?:exe|cmd|bat)$/i.test(path) ? [path] : null;
}
