// Runs a contract that is a program.
import { statSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { readAsciiPrefix } from "../../files/fs/text-file.js";
import type { SkillFile } from "../../files/skills/skill-file.js";
import { inPrivateFolder } from "../../io/process/private-folder.js";
import { type CollectedOutput, collectOutput } from "../../io/process/run.js";
import { splitCommand } from "../../io/process/split-command.js";
import { WINDOWS } from "../../io/process/tree.js";
import { fail, type NamedOutcome, type Outcome, PASS, STOPPED, skip } from "./outcome.js";
import type { ContractContext } from "./requests.js";
import { PLAN, parseTap } from "./tap.js";

/** The exit code of a skipped test, as in Automake. */
const SKIPPED = 77;

const MAX_OUTPUT_MEGABYTES = 4;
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
  { env, seconds, signal }: ContractContext,
): Promise<NamedOutcome[]> {
  const name = basename(path);
  if (readAsciiPrefix(path).trim() === "") return [{ name, ...skip("the file is empty") }];
  const command = commandFor(path);
  if (!command) return [{ name, ...skip('it is not known how to run it: start it with a "#!" line') }];

  const exit = await inPrivateFolder((root) =>
    collectOutput(
      {
        command,
        root,
        cwd: dirname(path),
        env: { ...env, TRIGGERFIT_SKILL_DIR: dirname(skill.path), TMPDIR: root },
        timeoutMs: seconds * 1000,
        maxOutputCharacters: MAX_OUTPUT_MEGABYTES * 1e6,
      },
      signal,
    ),
  );
  if (signal.aborted) return [{ name, ...skip(STOPPED) }];
  if (exit.startError)
    return [{ name, ...fail(`${command[0]} could not be started (${exit.startError}): install it`) }];
  const outcome = outcomeOfExit(exit, seconds);
  const reported = parseTap(exit.stdout) ?? parseTap(exit.stderr);
  if (!reported) return [{ name, ...outcome }];
  // A script that reports a failed check may well exit 1 for it, which is not a second failure.
  const isExplained = !exit.exceeded && reported.some((one) => one.status === "fail" && one.name !== PLAN);
  return outcome === PASS || isExplained ? reported : [...reported, { name, ...outcome }];
}

function outcomeOfExit(
  { exceeded, exitCode, status, stdout, stderr }: CollectedOutput,
  seconds: number,
): Outcome {
  if (exceeded === "time") return fail(`it timed out after ${seconds} s`);
  if (exceeded === "output") return fail(`it printed over ${MAX_OUTPUT_MEGABYTES} MB`);
  if (exitCode === 0) return PASS;
  const lines = (stderr.trim() || stdout.trim()).split("\n");
  // After its message, Node prints a stack and its version.
  const message = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines.slice(-LINES_QUOTED).join(" ");
  if (exitCode === SKIPPED) return skip(message || status);
  return fail(`it ended with ${status}${message && `: ${message}`}`);
}

/** Its own first line decides, so a script need not be executable. */
function commandFor(path: string): [string, ...string[]] | null {
  const words = splitCommand(/^#!(.*)/.exec(readAsciiPrefix(path))?.[1] ?? "") ?? [];
  const [named, ...args] = words[0]?.endsWith("/env") ? words.slice(words[1] === "-S" ? 2 : 1) : words;
  if (named) return [WINDOWS ? basename(named) : named, ...args, path];
  const interpreter = INTERPRETERS[extname(path).toLowerCase()];
  if (interpreter) return [interpreter, path];
  return statSync(path).mode & 0o111 || /\.(?:exe|cmd|bat)$/i.test(path) ? [path] : null;
}
