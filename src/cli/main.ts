import type { CommanderError } from "commander";
import { guardOutput, outputFailure } from "./output/standard-output.js";
import { createProgram } from "./program/program.js";

/** Runs the command line and gives its exit code. */
export async function main(): Promise<number> {
  guardOutput();
  const exitCode = await run();
  const failure = await outputFailure();
  if (!failure) return exitCode;
  const { reportLostOutput } = await import("./invocation.js");
  return reportLostOutput(failure, exitCode);
}

async function run(): Promise<number> {
  let exitCode = 0;
  try {
    await createProgram((code) => {
      exitCode = code;
    }).parseAsync();
    return exitCode;
  } catch (error) {
    // This is how commander ends after --help and --version.
    if ((error as CommanderError).exitCode === 0) return 0;
    const { reportUsageError } = await import("./usage-error.js");
    return reportUsageError(error);
  }
}
