import type { CommanderError } from "commander";
import { createProgram } from "./program/program.js";

/** Runs the command line and gives its exit code. */
export async function main(): Promise<number> {
  // Output that cannot be written must not cost the run its record.
  let failure: NodeJS.ErrnoException | undefined;
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error) => {
    failure ??= error;
  });
  const exitCode = await run();
  await new Promise((flushed) => process.stdout.write("", () => setImmediate(flushed)));
  // A reader that has gone, such as `head`, has had all that it wants.
  if (!failure || failure.code === "EPIPE") return exitCode;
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
    return reportUsageError(process.argv.slice(2), error);
  }
}
