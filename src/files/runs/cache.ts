import { join } from "node:path";
import { z } from "zod";
import { messageOf } from "../../core/errors.js";
import type { TrialCache } from "../../core/ports.js";
import { type TrialResult, trialResult } from "../../core/schema/trial.js";
import { memoize } from "../../util/memoize.js";
import { createIgnoredFolder } from "./folders.js";
import { appendLine, readLines } from "./json-lines.js";

const FOLDER = ".cache/v1";

const entry = trialResult.extend({ trial: z.string() });

/** A file for each listing, only ever added to, so runs can share it. If it fails, the run goes on without it. */
export function trialCache(out: string, warn: (message: string) => void): TrialCache {
  const folder = join(out, FOLDER);
  let broken = false;
  const unlessBroken = <T>(use: () => T): T | undefined => {
    try {
      return broken ? undefined : use();
    } catch (error) {
      broken = true;
      warn(`Going on without the trial cache. ${messageOf(error)}`);
      return undefined;
    }
  };
  const open = memoize((listing: string) => {
    createIgnoredFolder(folder);
    const path = join(folder, `${listing}.jsonl`);
    const { values, endsMidLine } = readLines(path, entry);
    // Of two runs' answers to one trial, the first stands.
    const trials = new Map<string, TrialResult>(
      values.reverse().map(({ trial, ...result }) => [trial, result]),
    );
    return { path, trials, endsMidLine };
  });
  return {
    get: (listing, trial) => unlessBroken(() => open(listing).trials.get(trial)),
    set: (listing, trial, result) =>
      unlessBroken(() => {
        const file = open(listing);
        appendLine(file.path, { trial, ...result }, file.endsMidLine);
        file.endsMidLine = false;
        file.trials.set(trial, result);
      }),
  };
}
