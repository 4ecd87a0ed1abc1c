// Finds the results that a user names.
import { basename, resolve } from "node:path";
import type { RunDocument } from "../../core/documents.js";
import { InputError } from "../../core/errors.js";
import type { AnyDocument } from "../../core/layer-documents.js";
import { isShard, merged, type Shard } from "../../core/shards.js";
import { folderName, isFile, shown } from "../../files/paths.js";
import { findRunFolder, JOB, runFolders } from "../../files/runs/folders.js";
import { type Results, readPrinted } from "../../files/runs/printed.js";
import { loadResult, readableResult } from "../../files/runs/result.js";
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
  if (isFile(name) && basename(name) !== JOB) return readPrinted(resolve(name));
  return { runs: [documentIn(findRunFolder(out, name))], warnings: [] };
}

/** If the latest run is a shard, it comes with the latest of each of its fellows. */
function latest(out: string): Results {
  const [folder, ...older] = runFolders(out);
  if (!folder)
    throw new InputError(
      `There is no run under ${folderName(out)}. Run "triggerfit eval" first, or give --out.`,
    );
  const document = documentIn(folder);
  if (!isShard(document)) return { runs: [document], warnings: [] };
  const { whole, count } = document.shard;
  const fellows = older
    .flatMap((other) => readableResult(other)?.document ?? [])
    .filter(
      (other): other is Shard => isShard(other) && other.shard.whole === whole && other.shard.count === count,
    );
  const byIndex = new Map([document, ...fellows].reverse().map((run) => [run.shard.index, run]));
  return { runs: [...byIndex.values()], warnings: [] };
}

function documentIn(folder: string): AnyDocument {
  const saved = loadResult(folder);
  if (saved) return saved.document;
  throw notEnded(folder);
}

export function notEnded(folder: string): InputError {
  return new InputError(
    `${shown(folder)} has not ended. Name another run, or go on with it: ${resumeStep(folder).command}`,
  );
}
