// What the functions that make a run have in common: a dry run, or else the run and its result.
import type { Context } from "../app/context.js";
import { type DryRunFields, dryRunFields } from "../app/runs/dry-run.js";
import type { PreparedJobs } from "../app/runs/jobs.js";
import type { FinishedRun, PreparedJob } from "../app/runs/pipeline.js";
import type { AnyDocument } from "../core/schema/check-documents.js";
import { toResult, withContext } from "./call.js";
import type { CommandResult, CommonOptions, LimitOptions, RunLocation } from "./types.js";

/** The plan of a run, with its trials and price. No model was called. */
export type DryRun = CommandResult & DryRunFields;

/** A function that makes a run, or with `dryRun` only plans it. */
export interface RunFunction<Options, Result, Planned = DryRun> {
  (options: Options & { dryRun: true }): Promise<Planned>;
  (options: Options & { dryRun?: false }): Promise<Result>;
}

/** `prepare` checks the options and gives one job, whose document is a `Result`. */
export function runFunction<Options extends CommonOptions & LimitOptions, Result extends AnyDocument>(
  kind: Result["kind"],
  prepare: (options: Options, context: Context) => Promise<PreparedJobs>,
): RunFunction<Options, Result & RunLocation> {
  const call = (options: Options & { dryRun?: boolean }): Promise<DryRun | AnyDocument> =>
    withContext(options, async (context) => {
      const job = (await prepare(options, context)) as PreparedJob;
      if (options.dryRun) return toResult(kind, dryRunFields(job), context);
      return withLocation(await job.perform(), options.out !== undefined, context);
    });
  return call as RunFunction<Options, Result & RunLocation>;
}

export function withLocation(
  { document, folder, inputs: { dir, skill } }: FinishedRun,
  isSaved: boolean,
  context: Context,
): AnyDocument & RunLocation {
  const hasFiles = skill !== null || (document.kind === "optimize" && document.all);
  return {
    ...document,
    warnings: [...new Set([...document.warnings, ...context.warnings.list])],
    ...(isSaved && { folder }),
    ...(hasFiles && { paths: { dir, skill } }),
  };
}
