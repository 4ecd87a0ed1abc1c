import type { CommanderError } from "commander";
import { createProgram } from "./program/program.js";

/** Runs the command line and gives its exit code. */
export async function main(argv: readonly string[]): Promise<number> {
  // A reader that has gone, such as `head`, must not cost the run its record.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  let exitCode = 0;
  try {
    await createProgram((code) => {
      exitCode = code;
    }).parseAsync(argv);
    return exitCode;
  } catch (error) {
    // This is how commander ends after --help and --version.
    if ((error as CommanderError).exitCode === 0) return 0;
    const { reportUsageError } = await import("./invocation.js");
    return reportUsageError(argv.slice(2), error);
  }
}
