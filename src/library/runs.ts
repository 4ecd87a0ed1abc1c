// How a function that makes a run performs it, and what it adds to the result.
import type { Context } from "../app/context.js";
import type { PreparedJobs } from "../app/runs/jobs.js";
import type { PreparedJob } from "../app/runs/pipeline.js";
import type { AnyDocument } from "../core/schema/check-documents.js";
import { withContext } from "./call.js";
import type { CommonOptions, LimitOptions, RunLocation } from "./types.js";

/** Checks the options and prepares the work. `dryRun` shares these with the functions that go on to perform it. */
export type Prepare<Options> = (options: Options, context: Context, dryRun: boolean) => Promise<PreparedJobs>;

/** `prepare` must give one job, whose document is a `Result`. */
export function performRun<
  Options extends CommonOptions & Pick<LimitOptions, "out">,
  Result extends AnyDocument,
>(options: Options, prepare: Prepare<Options>): Promise<Result & RunLocation> {
  return withContext(options, async (context) => {
    const job = (await prepare(options, context, false)) as PreparedJob;
    const { document, folder, inputs } = await job.perform();
    const { dir, skill } = inputs;
    const hasFiles = skill !== null || (document.kind === "optimize" && document.all);
    return {
      ...(document as Result),
      ...(options.out !== undefined && { folder }),
      ...(hasFiles && { paths: { dir, skill } }),
    };
  });
}
