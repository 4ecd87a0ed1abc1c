// The settings files of the agents' programs.
import { existsSync, statSync } from "node:fs";
import { extname } from "node:path";
import { parse as parseToml, TomlError } from "smol-toml";
import { FileError, type Origin } from "../../core/diagnostics.js";
import { readPlainJson } from "../data/json.js";
import { displayPath } from "../fs/paths.js";
import { readText, readUtf8 } from "../fs/text-file.js";

/** In JSON or TOML. One that does not exist is empty. */
export function readSettings(path: string): Record<string, unknown> {
  if (!existsSync(path) || statSync(path).size === 0) return {};
  if (extname(path) !== ".toml") return { ...(readPlainJson(path) as object) };
  try {
    return parseToml(readUtf8(path).replace(/^\uFEFF/, ""));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new FileError(
      { file: displayPath(path), line: error.line },
      "this is not valid TOML.",
      "Mend that line.",
    );
  }
}

/** The line on which the last of `texts` stands, each being looked for after the one before. */
export function originIn(path: string, ...texts: string[]): Origin {
  const content = readText(path);
  const offset = texts.reduce((from, text) => Math.max(content.indexOf(text, from), from), 0);
  return { file: displayPath(path), line: content.slice(0, offset).split("\n").length };
}
