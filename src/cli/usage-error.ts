import { CommanderError } from "commander";
import { EXIT } from "./invocation.js";
import { commandLine, typedArgs } from "./output/command-line.js";
import { Output } from "./output/output.js";

const SKILL_CREATOR_FLAGS = new Map([
  ["--skill-path", "--skill"],
  ["--eval-set", "--cases"],
  ["--num-workers", "--concurrency"],
  ["--max-iterations", "--rounds"],
  ["--runs-per-query", "--runs"],
  ["--trigger-threshold", "--threshold"],
  ["--results-dir", "--out"],
]);

/** Prints what commander refused, as any other error. Gives the exit code. */
export function reportUsageError(error: unknown): number {
  if (!(error instanceof CommanderError)) throw error;
  const args = typedArgs();
  const words = args.slice(0, args[0] === "cases" ? 2 : 1).filter((arg) => !arg.startsWith("-"));
  const output = new Output(words.join(" "), { json: args.includes("--json") });
  const known = error.code === "commander.unknownCommand" ? words.slice(0, -1) : words;
  const help = `For help and an example: ${commandLine(...known, "--help")}`;
  // Given no command, it has printed the help already.
  if (error.code === "commander.help") output.fail("Name one of the commands above.");
  else output.fail(`${(args[0] === "route" && causeInRequest(error)) || causeOf(error)} ${help}`);
  return EXIT.badInput;
}

function causeInRequest({ message, code }: CommanderError): string | null {
  if (code === "commander.excessArguments") return "route takes one request. Put it in quotes.";
  return /unknown option '[^']*\s/.test(message)
    ? 'A request that starts with "-" is taken for a flag. Put it last, after "--".'
    : null;
}

function causeOf({ message, code }: CommanderError): string {
  if (code === "commander.excessArguments" && message.includes("Expected 0 arguments"))
    return "This command takes only flags. Name a skill with --skill, or a folder with --dir.";
  const [, unknown = ""] = /unknown option '([^'=]*)/.exec(message) ?? [];
  const ours = SKILL_CREATOR_FLAGS.get(unknown);
  if (ours) return `${unknown} is a flag of skill-creator. Here it is ${ours}.`;
  const [cause = "", ...guesses] = message
    .replace(/^error: (.)/, (_, first) => first.toUpperCase())
    .split("\n");
  return [cause.replace(/\.?$/, "."), ...guesses.map((guess) => guess.replace(/^\(|\)$/g, ""))].join(" ");
}
