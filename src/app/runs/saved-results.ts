// Finds the results that a user names.

import { basename, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { AnyDocument } from "../../core/schema/check-documents.js";
import type { RunDocument } from "../../core/schema/documents.js";
import { isShard, mergeShards, type Shard } from "../../core/scoring/shards.js";
import { displayFolder, displayPath, isFile } from "../../files/fs/paths.js";
import { findRunFolder, JOB, runFolders } from "../../files/runs/folders.js";
import { type Results, readPrintedResults } from "../../files/runs/printed.js";
import { loadResult, readableResult, type SavedRun } from "../../files/runs/result.js";
import type { Context } from "../context.js";
import { resumeStep } from "../steps.js";

/** Each of `names` is a run's id, its folder or a file of printed JSON. None means the latest. Shards are merged. */
export function loadNamedResults(
  names: readonly string[],
  out: string,
  context: Context,
): Results & { merge: RunDocument | null } {
  const found =
    names.length > 0 ? names.map((name) => resultsAt(name, out, context)) : [latest(out, context)];
  const runs = [...new Map(found.flatMap((one) => one.runs).map((run) => [run.id, run])).values()];
  const [shard, ...moreShards] = runs.filter(isShard);
  const merge = shard ? mergeShards([shard, ...moreShards]) : null;
  return {
    runs: [...(merge ? [merge] : []), ...runs.filter((run) => !isShard(run))],
    warnings: found.flatMap(({ warnings }) => warnings),
    merge,
  };
}

function resultsAt(name: string, out: string, context: Context): Results {
  if ((isFile(name) || name.endsWith(".json")) && basename(name) !== JOB)
    return readPrintedResults(resolve(name));
  return { runs: [endedRun(findRunFolder(out, name), context).document], warnings: [] };
}

/** The latest run comes with the others of its command, or if it is a shard with the latest of each other shard. */
function latest(out: string, context: Context): Results {
  const [folder, ...older] = runFolders(out);
  if (!folder)
    throw new InputError(
      `There is no run under ${displayFolder(out)}. Run "triggerfit eval" first, or give --out the folder that has the runs. A report goes to standard output, so save it with "> FILE".`,
    );
  const { document, inputs } = endedRun(folder, context);
  if (!isShard(document)) return { runs: [...earlierInGroup(inputs.group, older), document], warnings: [] };
  const { evalDigest, count } = document.shard;
  const otherShards = older
    .flatMap((other) => readableResult(other)?.document ?? [])
    .filter(
      (other): other is Shard =>
        isShard(other) && other.shard.evalDigest === evalDigest && other.shard.count === count,
    );
  const byIndex = new Map([document, ...otherShards].reverse().map((run) => [run.shard.index, run]));
  return { runs: [...byIndex.values()], warnings: [] };
}

function earlierInGroup(group: string | null, older: readonly string[]): AnyDocument[] {
  if (!group) return [];
  // Ids start with the time, so that older runs need not be read.
  const began = group.slice(0, group.lastIndexOf("-"));
  return older
    .filter((other) => basename(other) >= began)
    .map(readableResult)
    .flatMap((saved) => (saved?.inputs.group === group ? saved.document : []))
    .reverse();
}

function endedRun(folder: string, context: Context): SavedRun<AnyDocument> {
  const saved = loadResult(folder);
  if (saved) return saved;
  throw notEndedError(folder, context);
}

export function notEndedError(folder: string, { commandLine }: Context): InputError {
  return new InputError(
    `${displayPath(folder)} has not ended. Name another run, or go on with it: ${resumeStep(commandLine, folder).command}`,
  );
}
