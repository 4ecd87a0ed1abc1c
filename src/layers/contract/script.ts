// Runs a contract that is a program.
import { statSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { inPrivateFolder } from "../../agents/harness/private-folder.js";
import { runProcess, type Start } from "../../agents/harness/process.js";
import { WINDOWS } from "../../agents/process-tree.js";
import { commandWords, oneLine } from "../../core/text.js";
import { LIMITS } from "../../files/limits.js";
import type { SkillFile } from "../../files/skill-file.js";
import { peek } from "../../files/text-file.js";
import { fail, type Named, PASS, STOPPED, skip } from "./outcome.js";
import type { Surroundings } from "./requests.js";
import { tapResults } from "./tap.js";

/** As in Automake. */
const SKIPPED = "exit code 77";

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
  const command = commandFor(path);
  if (!command) return [{ name, ...skip('it is not known how to run it: start it with a "#!" line') }];

  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(`it timed out after ${seconds} s`), seconds * 1000);
  let output = "";
  const onLine = (line: string, stream: string): void => {
    if (stream === "out") output += `${line.replace(/\r$/, "")}\n`;
    if (output.length > LIMITS.yamlMegabytes * 1e6) limit.abort(`it printed over ${LIMITS.yamlMegabytes} MB`);
  };
  const exit = await inPrivateFolder((root) => {
    const own = { TRIGGERFIT_SKILL_DIR: dirname(skill.path), TMPDIR: root };
    const start = { command, root, cwd: dirname(path), env: { ...env, ...own }, input: "", loginLocks: [] };
    return runProcess(start, { onLine, until: [signal, limit.signal] });
  }).finally(() => clearTimeout(timer));

  if (signal.aborted) return [{ name, ...skip(STOPPED) }];
  if (exit.startError)
    return [{ name, ...fail(`${command[0]} could not be started (${exit.startError}): install it`) }];
  const said = oneLine(exit.said || output.slice(-1000)).slice(-300);
  const ending = limit.signal.aborted
    ? fail(limit.signal.reason)
    : exit.status === "exit code 0"
      ? PASS
      : exit.status === SKIPPED
        ? skip(said || SKIPPED)
        : fail(`it ended with ${exit.status}${said && `: ${said}`}`);
  const reported = tapResults(output);
  if (!reported) return [{ name, ...ending }];
  // A script that reports a failure may well exit 1 for it.
  const isExplained = !limit.signal.aborted && !exit.said && reported.some(({ status }) => status === "fail");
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
