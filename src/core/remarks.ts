import { InputError } from "./errors.js";

/** A line of a file. The path is as the user would type it. */
export interface Origin {
  file: string;
  line: number;
}

/** Something wrong with a user's file. `problem` follows the place, so it starts in lower case. */
export interface Remark extends Origin {
  problem: string;
  cure: string;
}

export function originText({ file, line }: Origin): string {
  return `${file}:${line}`;
}

export function remarkText(remark: Remark): string {
  return `${originText(remark)}: ${remark.problem} ${remark.cure}`;
}

/** Bad input at a known line. `lint` reports it as a finding, where other commands stop. */
export class FileError extends InputError {
  readonly remark: Remark;

  constructor({ file, line }: Origin, problem: string, cure: string) {
    const remark = { file, line, problem, cure };
    super(remarkText(remark));
    this.remark = remark;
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
