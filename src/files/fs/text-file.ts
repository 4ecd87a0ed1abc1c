import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { FileError, orFileError } from "../../core/diagnostics.js";
import { InputError, messageOf } from "../../core/errors.js";
import { LIMITS, limitError } from "./limits.js";
import { displayPath, isFile } from "./paths.js";

const CAUSES: Record<string, string> = {
  ENOENT: "it does not exist. Check the path",
  ENOTDIR: "a part of the path is a file, not a folder. Check the path",
  EEXIST: "a file is in the way. Check the path",
  EISDIR: "it is a folder. Name a file",
  EACCES: "permission was denied. Check its permissions",
  EPERM: "permission was denied. Check its permissions",
  EROFS: "the file system is read-only. Choose another place",
  EDQUOT: "the disk quota is used up. Free some space",
  EFBIG: "the file would pass the limit on size. Raise that limit (ulimit -f)",
  ENOSPC: "the disk is full. Free some space",
};

const CHUNK_BYTES = 65_536;

/** Runs a file operation, and turns its failure into a message for the user. */
export function withFileErrors<T>(verb: "read" | "write", path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw new InputError(`Cannot ${verb} ${displayPath(path)}: ${describeFileError(error)}.`);
  }
}

/** Why a file operation failed, and the cure. */
export function describeFileError(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
}

/** The file's text with its byte order mark, so that writing it back changes nothing. */
export function readUtf8(path: string, megabytes = Infinity): string {
  const bytes = readBytes(path, megabytes);
  const text = bytes.toString("utf8");
  if (!isUtf8(bytes)) throw notTextError(path, text);
  return text;
}

/** Text as editors and spreadsheets save it: UTF-8, or UTF-16 with a byte order mark. Its line ends become LF. */
export function readText(path: string): string {
  const bytes = readBytes(path, LIMITS.dataMegabytes);
  const text = legacyHookDecode(bytes);
  const isIntact = isUtf8(bytes) || (getBOMEncoding(bytes)?.startsWith("utf-16") && bytes.length % 2 === 0);
  if (!isIntact) throw notTextError(path, text);
  // UTF-16 without its mark passes for UTF-8.
  if (text.slice(0, 2).includes("\0")) throw notTextError(path, "");
  return normalizeLineEndings(text);
}

/** Null for a file that cannot be read, or is in another encoding. Such a file is not edited in place. */
export function tryReadUtf8(path: string): string | null {
  const text = isFile(path) && orFileError(() => readUtf8(path));
  return typeof text === "string" ? text : null;
}

export function isBlankFile(path: string): boolean {
  return isFile(path) && statSync(path).size < CHUNK_BYTES && readAtLeast(path, 1).toString().trim() === "";
}

/** The ASCII at the start of a file in any encoding, to tell what it was meant to be. */
export function readAsciiPrefix(path: string): string {
  return readAtLeast(path, 1).toString("latin1").replaceAll("\0", "");
}

export function normalizeLineEndings(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** Whole chunks, until it has `bytes` or the file ends. A pipe or a device does not tell its size. */
function readAtLeast(path: string, bytes: number): Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  withFileErrors("read", path, () => {
    const file = openSync(path, "r");
    try {
      for (let count = 1; count > 0 && size < bytes; size += count) {
        const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
        count = readSync(file, chunk);
        chunks.push(chunk.subarray(0, count));
      }
    } finally {
      closeSync(file);
    }
  });
  return Buffer.concat(chunks);
}

function readBytes(path: string, megabytes: number): Buffer {
  const bytes = readAtLeast(path, megabytes * 1e6 + 1);
  if (bytes.length <= megabytes * 1e6) return bytes;
  throw limitError(
    { file: displayPath(path), line: 1 },
    "the file is",
    megabytes,
    "MB",
    "Split it into smaller files.",
  );
}

/** In `decoded`, the first U+FFFD stands for the first byte that could not be read. */
function notTextError(path: string, decoded: string): FileError {
  const [before = ""] = decoded.split("\uFFFD", 1);
  const origin = { file: displayPath(path), line: before.split("\n").length };
  return new FileError(origin, "this is not UTF-8 text.", "Save it as UTF-8.");
}
