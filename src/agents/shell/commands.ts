// What a model's command line says, as far as a trial needs to know. It decides scores, never permissions.

/** One program and its arguments, without their quotes. */
export interface Command {
  words: string[];
  /** Where its output goes, if not to the model. */
  file: string | null;
  isPiped: boolean;
}

const MAX_LINE_LENGTH = 10_000;
/** A quote that is still open runs to the end, since the model may not have finished the line. */
const TOKEN = /[\d&]?>[>|&]?|<+|\|\||[;&|\n()]|(?:\\.|'[^']*'?|"(?:\\.|[^"\\])*"?|[^\s'"\\;&|<>()])+/gs;
const QUOTED = /'([^']*)'?|"((?:\\.|[^"\\])*)"?/gs;
const SHELL = /(?:^|[\\/])(?:(?:ba|da|z)?sh|pwsh|powershell)(?:\.exe)?$/i;
const BEFORE_PROGRAM = /^(?:\w+=.*|[{!]|then|else|do|command|env|time)$/s;

export function parseCommands(line: string): Command[] {
  const commands: Command[] = [];
  let command: Command = { words: [], file: null, isPiped: false };
  let redirection: string | null = null;
  let hasHeredoc = false;
  for (const [token] of line.slice(0, MAX_LINE_LENGTH).matchAll(TOKEN)) {
    // The lines of a here-document are not commands.
    if (token === "\n" && hasHeredoc) break;
    if (/^(?:[\d&]?>|<)/.test(token)) {
      redirection = token;
      hasHeredoc ||= token === "<<";
    } else if (/^[;&|\n()]/.test(token)) {
      commands.push({ ...command, isPiped: token === "|" });
      [command, redirection] = [{ words: [], file: null, isPiped: false }, null];
    } else {
      addWord(command, unquote(token), redirection);
      redirection = null;
    }
  }
  return [...commands, command].flatMap(unwrapShell);
}

/** Whether it puts text into a file. Unless the line `isWhole`, its last word may still grow. */
export function writesFile(line: string, isWhole: boolean): boolean {
  const completePart = isWhole
    ? line
    : line.slice(0, Math.max(line.lastIndexOf(" "), line.lastIndexOf("\n"), 0));
  return parseCommands(completePart).some(({ words: [program = "", ...args], file }) => {
    if (file !== null && isFile(file)) return true;
    if (program === "tee") return args.some((arg) => !arg.startsWith("-") && isFile(arg));
    if (program === "sed" || program === "perl")
      return args.some((arg) => /^-[nEpr]*i|^--in-place/.test(arg));
    return /^(?:apply_patch|patch|(?:Set|Add)-Content|Out-File)$/i.test(program);
  });
}

function isFile(path: string): boolean {
  return !/^(?:\/dev\/.*|\$null|nul)$/i.test(path);
}

function addWord(command: Command, word: string, redirection: string | null): void {
  if (redirection === null) {
    if (command.words.length > 0 || !BEFORE_PROGRAM.test(word)) command.words.push(word);
  } else if (redirection === "<") command.words.push(word);
  else if (/^[1&]?>[>|]?$/.test(redirection)) command.file = word;
}

/** A backslash stays, as in a path on Windows, unless it hides a quote or another backslash. */
function unquote(token: string): string {
  return token.replace(
    QUOTED,
    (_, single?: string, double = "") => single ?? double.replace(/\\(["\\])/g, "$1"),
  );
}

function unwrapShell(command: Command): Command[] {
  const [program = "", ...args] = command.words;
  const flag = SHELL.test(program) ? args.findIndex((arg) => /^-(?:l?c|command)$/i.test(arg)) : -1;
  return flag < 0 || command.isPiped || command.file
    ? [command]
    : parseCommands(args.slice(flag + 1).join(" "));
}
