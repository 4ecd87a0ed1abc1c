// Finds the results that a user names.
import { basename, resolve } from "node:path";
import type { RunDocument } from "../../core/documents.js";
import { InputError } from "../../core/errors.js";
import type { AnyDocument } from "../../core/layer-documents.js";
import { isShard, merged, type Shard } from "../../core/shards.js";
import { folderName, isFile, shown } from "../../files/paths.js";
import { findRunFolder, JOB, runFolders } from "../../files/runs/folders.js";
import { type Results, readPrinted } from "../../files/runs/printed.js";
import { loadResult, readableResult, type SavedRun } from "../../files/runs/result.js";
import { resumeStep } from "../output/next-steps.js";

/** Each of `names` is a run's id, its folder or a file of printed JSON. None means the latest. Shards are merged. */
export function resultsNamed(names: readonly string[], out: string): Results & { merge: RunDocument | null } {
  const found = names.length > 0 ? names.map((name) => resultsAt(name, out)) : [latest(out)];
  const runs = [...new Map(found.flatMap((one) => one.runs).map((run) => [run.id, run])).values()];
  const [shard, ...moreShards] = runs.filter(isShard);
  const merge = shard ? merged([shard, ...moreShards]) : null;
  return {
    runs: [...(merge ? [merge] : []), ...runs.filter((run) => !isShard(run))],
    warnings: found.flatMap(({ warnings }) => warnings),
    merge,
  };
}

function resultsAt(name: string, out: string): Results {
  if ((isFile(name) || name.endsWith(".json")) && basename(name) !== JOB) return readPrinted(resolve(name));
  return { runs: [endedRun(findRunFolder(out, name)).document], warnings: [] };
}

/** The latest run comes with the others of its command, or if it is a shard with the latest of each of its fellows. */
function latest(out: string): Results {
  const [folder, ...older] = runFolders(out);
  if (!folder)
    throw new InputError(
      `There is no run under ${folderName(out)}. Run "triggerfit eval" first, or give --out the folder that has the runs. A report goes to standard output, so save it with "> FILE".`,
    );
  const { document, inputs } = endedRun(folder);
  if (!isShard(document)) return { runs: [...earlierInGroup(inputs.group, older), document], warnings: [] };
  const { evalDigest, count } = document.shard;
  const fellows = older
    .flatMap((other) => readableResult(other)?.document ?? [])
    .filter(
      (other): other is Shard =>
        isShard(other) && other.shard.evalDigest === evalDigest && other.shard.count === count,
    );
  const byIndex = new Map([document, ...fellows].reverse().map((run) => [run.shard.index, run]));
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

function endedRun(folder: string): SavedRun<AnyDocument> {
  const saved = loadResult(folder);
  if (saved) return saved;
  throw notEnded(folder);
}

export function notEnded(folder: string): InputError {
  return new InputError(
    `${shown(folder)} has not ended. Name another run, or go on with it: ${resumeStep(folder).command}`,
  );
}
