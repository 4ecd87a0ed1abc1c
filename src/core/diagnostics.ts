import { InputError } from "./errors.js";

/** A line of a file. The path is as the user would type it. */
export interface Origin {
  file: string;
  line: number;
}

/** Something wrong with a user's file. `problem` follows the place, so it starts in lower case. */
export interface Diagnostic extends Origin {
  problem: string;
  cure: string;
}

export function formatOrigin({ file, line }: Origin): string {
  return `${file}:${line}`;
}

export function formatDiagnostic(diagnostic: Diagnostic): string {
  return `${formatOrigin(diagnostic)}: ${diagnostic.problem} ${diagnostic.cure}`;
}

/** Bad input at a known line. `lint` reports it as a finding, where other commands stop. */
export class FileError extends InputError {
  readonly diagnostic: Diagnostic;

  constructor({ file, line }: Origin, problem: string, cure: string) {
    const diagnostic = { file, line, problem, cure };
    super(formatDiagnostic(diagnostic));
    this.diagnostic = diagnostic;
  }
}

/** The result of `read`, or the FileError that it throws. */
export function orFileError<T>(read: () => T): T | FileError {
  try {
    return read();
  } catch (error) {
    if (error instanceof FileError) return error;
    throw error;
  }
}
