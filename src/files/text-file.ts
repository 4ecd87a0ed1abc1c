import { readFileSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { InputError, messageOf } from "../core/errors.js";

const CAUSES: Record<string, string> = {
  ENOENT: "it does not exist. Check the path",
  ENOTDIR: "a part of the path is a file, not a folder. Check the path",
  EEXIST: "a file is in the way. Check the path",
  EISDIR: "it is a folder. Name a file",
  EACCES: "permission was denied. Check its permissions",
  EPERM: "permission was denied. Check its permissions",
  EROFS: "the file system is read-only. Choose another place",
  ENOSPC: "the disk is full. Free some space",
};

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A path as the user would type it. */
export function shown(path: string): string {
  return isInside(".", path) ? relative(".", path) || "." : path;
}

/** A folder in a sentence, where "." would read as a full stop. */
export function folderName(path: string): string {
  return shown(path) === "." ? "the current folder" : shown(path);
}

export function portablePath(from: string, to: string): string {
  return relative(from, to).split(sep).join("/");
}

/** Runs a file operation, and turns its failure into a message for the user. */
export function attempt<T>(verb: "read" | "write", path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new InputError(`Cannot ${verb} ${shown(path)}: ${cause}.`);
  }
}

/** The file's text with its byte order mark, so that writing it back changes nothing. */
export function readUtf8(path: string): string {
  return decode(path, readBytes(path), "utf-8");
}

export interface JsonFile {
  root: Node;
  /** `file:line` of a node. */
  placeOf(node: Node): string;
}

/** JSON as editors save it: with comments, trailing commas, or in UTF-16. */
export function readJson(path: string): JsonFile {
  const bytes = readBytes(path);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  const text = decode(path, bytes, encoding).replace(/^\uFEFF/, "");
  const placeOf = ({ offset }: { offset: number }): string =>
    `${shown(path)}:${text.slice(0, offset).split(/\r\n?|\n/).length}`;
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (root && !first) return { root, placeOf };
  const cause = first
    ? printParseErrorCode(first.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()
    : "it is empty";
  throw new InputError(
    `${placeOf(first ?? { offset: 0 })}: this is not valid JSON (${cause}). Mend that line.`,
  );
}

function readBytes(path: string): Buffer {
  return attempt("read", path, () => readFileSync(path));
}

function decode(path: string, bytes: Buffer, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new InputError(`${shown(path)}: this is not UTF-8 text. Save it as UTF-8.`);
  }
}
