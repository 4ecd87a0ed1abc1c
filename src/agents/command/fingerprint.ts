import { readFileSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { splitCommand } from "../../io/process/split-command.js";
import { digest } from "../../util/digest.js";

const SCRIPT = /\.(?:[cm]?[jt]s|py|sh|bash|rb|pl|php|lua|jar|ps1|cmd|bat|exe)$/i;
const MAX_HASHED_BYTES = 1_000_000;
/** Quoted or escaped text, or else what ends a word for the shell: an operator, or a quote that is never closed. */
const QUOTED_OR_SEPARATOR = /(=?)(\\["' ]|"(?:\\.|[^"\\])*"|'[^']*')|[;|&<>()"']/gs;

/**
 * A program's version cannot be asked for, so this stands for it: the command line and the programs and
 * scripts that it names. Other files are left out, since they may be logs that every trial changes.
 */
export function fingerprintOf(command: string, cwd: string, searchPath: string): string {
  const folders = [cwd, ...searchPath.split(delimiter).filter(Boolean)];
  const versions = wordsIn(command).map((word) =>
    folders.map((folder) => versionOf(resolve(cwd, folder, word))).find(Boolean),
  );
  return digest(JSON.stringify([command, versions]));
}

/** The shell reads this line, so `a&&b` has two words. So has `--script="a b.js"`, whose value may name a script. */
function wordsIn(command: string): string[] {
  const spaced = command.replace(QUOTED_OR_SEPARATOR, (_, equals?: string, quoted = " ") =>
    equals ? `= ${quoted}` : quoted,
  );
  return splitCommand(spaced) ?? [];
}

function versionOf(path: string): string | null {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || !(SCRIPT.test(path) || stats.mode & 0o111)) return null;
    return stats.size > MAX_HASHED_BYTES ? `${stats.size} ${stats.mtimeMs}` : digest(readFileSync(path));
  } catch {
    return null;
  }
}
