// Decides which transcripts are read.
import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { TranscriptHeader } from "../../agents/conversations/format.js";
import { CONVERSATION_FORMATS } from "../../agents/conversations/formats.js";
import type { ConversationProgram } from "../../core/cases/imported.js";
import { InputError } from "../../core/errors.js";
import { PROGRAM_TITLES } from "../../core/provider-names.js";
import { displayFolder, displayPath, isFile, isFolder, resolvesInside } from "../../files/fs/paths.js";
import type { Environment } from "../../io/environment.js";
import { memoize } from "../../util/memoize.js";
import { geminiProjects } from "./gemini-projects.js";
import { type ListedFile, listFiles } from "./list-files.js";
import { parseRow, type ReadContext, readTranscriptLines } from "./rows.js";
import { unreadableFormOf, warnOfUnreadable } from "./unreadable.js";

/** Small, so that little of another project's transcript is read. */
const HEADER_CHUNK_BYTES = 4096;
/** A file that has shown no program by then is no transcript. */
const MOST_HEADER_LINES = 1000;
const UNDER_PATH = {
  pattern: /\.jsonl$|(?:^|\/)(?:session-[^/]*\.json|rollout-[^/]*\.jsonl\.zst)$/,
  depth: 20,
};

export interface SearchOptions extends ReadContext {
  programs: readonly ConversationProgram[];
  /** A transcript or a folder of them, which are read whatever project they are of. */
  path: string | undefined;
  allProjects: boolean;
  projectRoot: string;
  home: string;
  env: Environment;
}

/** A place that was looked in, and the transcripts to read there. */
export interface Place {
  from: ConversationProgram;
  folder: string;
  files: ListedFile[];
}

interface Found {
  places: Place[];
  otherProjects: number;
}

type Header = TranscriptHeader & { from: ConversationProgram };

/** `onFile` is called for each file that is looked at. */
export async function findTranscripts(options: SearchOptions, onFile: () => void): Promise<Found> {
  return options.path === undefined
    ? findInProgramFolders(options, onFile)
    : { places: await findUnderPath(resolve(options.path), options, onFile), otherProjects: 0 };
}

async function findInProgramFolders(options: SearchOptions, onFile: () => void): Promise<Found> {
  const { programs, allProjects, projectRoot, home, env } = options;
  const roots = [projectRoot, realpathSync(projectRoot)];
  const isInProject = memoize((cwd: string) => liesInside(projectRoot, cwd), 1000);
  const geminiProjectOf = geminiProjects();
  const found: Found = { places: [], otherProjects: 0 };
  const unreadable: ListedFile[] = [];

  const classify = async (
    from: ConversationProgram,
    file: ListedFile,
  ): Promise<"read" | "other" | "unreadable" | "skip"> => {
    const { path } = file;
    const isWanted = (cwd: string | undefined): boolean =>
      allProjects || (cwd ? isInProject(cwd) : CONVERSATION_FORMATS[from].isFiledUnder(path, roots));
    if (from === "gemini" && !isWanted(geminiProjectOf(path))) return "other";
    if (unreadableFormOf(file)) return "unreadable";
    const header = await readHeader(path, [from], options);
    if (!header || header.isSubagent) return "skip";
    return from === "gemini" || isWanted(header.cwd) ? "read" : "other";
  };

  for (const from of programs) {
    const { folders, transcriptPath: pattern, depth } = CONVERSATION_FORMATS[from];
    const [usual, ...others] = folders(home, env);
    for (const folder of [usual, ...others.filter(isFolder)]) {
      const files: ListedFile[] = [];
      for await (const file of isFolder(folder) ? listFiles(folder, { pattern, depth }, options) : []) {
        const kind = await classify(from, file);
        if (kind === "read") files.push(file);
        if (kind === "other") found.otherProjects++;
        if (kind === "unreadable") unreadable.push(file);
        onFile();
      }
      found.places.push({ from, folder, files });
    }
  }
  warnOfUnreadable(unreadable, options);
  return found;
}

async function findUnderPath(path: string, options: SearchOptions, onFile: () => void): Promise<Place[]> {
  const { programs } = options;
  const cure =
    "Give a .jsonl transcript or a folder of them, or no path to read this project's conversations.";
  if (!existsSync(path)) throw new InputError(`${displayPath(path)} does not exist. ${cure}`);
  if (!isFile(path) && !isFolder(path))
    throw new InputError(`${displayPath(path)} is not a file or a folder. ${cure}`);

  const places = programs.map((from): Place => ({ from, folder: path, files: [] }));
  const unreadable: ListedFile[] = [];
  const { size: bytes, mtimeMs: modifiedMs } = statSync(path);
  for await (const file of isFile(path)
    ? [{ path, bytes, modifiedMs }]
    : listFiles(path, UNDER_PATH, options)) {
    if (unreadableFormOf(file)) unreadable.push(file);
    else {
      const header = await readHeader(file.path, programs, options);
      if (!header?.isSubagent) places.find(({ from }) => from === header?.from)?.files.push(file);
    }
    onFile();
  }
  warnOfUnreadable(unreadable, options);
  const used = places.filter(({ files }) => files.length > 0);
  if (used.length > 0) return used;
  const titles = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    programs.map((one) => PROGRAM_TITLES[one]),
  );
  throw new InputError(`There is no conversation of ${titles} in ${displayFolder(path)}. ${cure}`);
}

/** Reads up to the first row that one of `programs` knows as its own. */
async function readHeader(
  path: string,
  programs: readonly ConversationProgram[],
  context: ReadContext,
): Promise<Header | null> {
  let count = 0;
  for await (const { lines } of readTranscriptLines(path, HEADER_CHUNK_BYTES, context)) {
    for (const line of lines) {
      const row = parseRow(line);
      for (const from of programs) {
        const header = row && CONVERSATION_FORMATS[from].headerOf(row);
        if (header) return { ...header, from };
      }
      if (++count === MOST_HEADER_LINES) return null;
    }
  }
  return null;
}

/** `cwd` comes from a transcript, so it may be gone, of another system, or no path at all. */
function liesInside(root: string, cwd: string): boolean {
  try {
    return isAbsolute(cwd) && resolvesInside(root, resolve(cwd));
  } catch {
    return false;
  }
}
