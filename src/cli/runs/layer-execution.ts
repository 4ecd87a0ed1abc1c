import { join } from "node:path";
import { InputError } from "../../core/errors.js";
import { layerTrial } from "../../core/layer-documents.js";
import { providerText } from "../../core/text.js";
import { createRunFolder, RESULT } from "../../files/runs/folders.js";
import { withoutKeys } from "../../files/runs/job.js";
import { reopenLines, TRIALS } from "../../files/runs/journal.js";
import { appendLine } from "../../files/runs/json-lines.js";
import { type LayerJob, type SavedLayerJob, saveLayerJob, TRANSCRIPTS } from "../../files/runs/layer-job.js";
import { lockRun } from "../../files/runs/lock.js";
import { writeRecord } from "../../files/runs/record-file.js";
import { removeResult } from "../../files/runs/result.js";
import { writeText } from "../../files/writing.js";
import { LayerRun } from "../../layers/run.js";
import { layerPlanText } from "../../report/sheets/text.js";
import { redact } from "../environment.js";
import type { Invocation } from "../invocation.js";
import { presentLayer, presentLayerPlan } from "../output/present-layer.js";
import { Providers } from "../providers/providers.js";
import { Scope } from "../scope.js";
import { workOf } from "./layer-work.js";
import { RecordKeeper } from "./record-keeper.js";

interface LayerPlace {
  out: string;
  dryRun?: boolean | undefined;
  scope?: Scope;
  /** The run to go on with. */
  stopped?: { folder: string; launched: SavedLayerJob["launched"] };
}

/** Checks all that is free, then runs the job, saves it and shows it. Gives the exit code. */
export async function performLayer(
  job: LayerJob,
  place: LayerPlace,
  { output, signal }: Invocation,
): Promise<number> {
  const { layer, options, inputs } = job;
  const { out, dryRun = false, stopped } = place;
  const { warn, note } = output;
  const scope =
    place.scope ?? new Scope({ ...inputs, skill: inputs.skill ?? undefined, cases: undefined }, warn);
  const providers = new Providers(options, { cwd: inputs.cwd, signal, offline: dryRun, note, warn });
  const work = await workOf(job, { scope, providers, out, signal, warn });
  const { plan, agent } = work;
  if (plan?.problem && !dryRun) throw new InputError(plan.problem);
  if (plan?.likelyCostUsd === null && options.maxCostUsd !== undefined) {
    throw new InputError(
      `--max-cost-usd cannot hold, since the price of ${providerText(agent)} is unknown. Use --max-trials${layer === "calls" ? ", or give --price" : ""}.`,
    );
  }

  let folder = stopped?.folder ?? "";
  const records = new RecordKeeper(warn);
  let unlock = stopped && lockRun(folder);
  try {
    const run = new LayerRun({
      work,
      settings: options,
      signal,
      redact,
      warn,
      resumes: stopped
        ? { ...stopped.launched, trials: reopenLines(join(folder, TRIALS), layerTrial, warn) }
        : null,
      record: (trial) => records.store(() => appendLine(join(folder, TRIALS), trial)),
      keep: (name, text) => records.store(() => writeText(join(folder, TRANSCRIPTS, name), text)),
      progress: (done, total) => output.show({ type: "progress", stage: layer, done, total }),
    });
    const planned = plan && { ...plan, agent, runs: options.runs, limits: run.budget.limits };
    if (planned && dryRun) return presentLayerPlan(planned, output);

    folder ||= createRunFolder(out, run.id);
    unlock ??= lockRun(folder);
    const launched = { id: run.id, startedAt: run.startedAt, servers: providers.servers };
    saveLayerJob(folder, { job: withoutKeys(job, redact), launched });
    removeResult(folder);
    if (planned) output.live((terminal) => layerPlanText(terminal, planned));
    const document = { ...(await work.perform(run)), warnings: output.warnings };
    records.store(() => writeRecord(join(folder, RESULT), document, inputs));
    return presentLayer(
      { folder, document, reached: run.budget.reached, lostRecords: records.lostAny },
      output,
    );
  } finally {
    unlock?.();
  }
}
