import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { refusalOf } from "../core/candidate-checks.js";
import { DEFAULTS } from "../core/defaults.js";
import type { OptimizeResult } from "../core/documents.js";
import { InputError } from "../core/errors.js";
import { folderName, portablePath, shown } from "../files/paths.js";
import { findRunFolder, runFolders } from "../files/runs/folders.js";
import { loadJob } from "../files/runs/job.js";
import { loadResult, type SavedRun } from "../files/runs/result.js";
import { replaceDescription } from "../files/skill-file.js";
import { wordDiff } from "../report/changes.js";
import { printable, sections } from "../report/terminal.js";
import type { ApplyFlags } from "./flags.js";
import { EXIT, type Invocation } from "./invocation.js";
import { applyCommandFor, rehearsalNotice, resumeCommandFor } from "./next-steps.js";
import { outFolder } from "./out-folder.js";

export async function applyCommand(flags: ApplyFlags, { output, args }: Invocation): Promise<number> {
  const saved = loadOptimizeRun(outFolder(flags.out), args[0]);
  const { id, skill, verdict, status, original, best, unproven, agent, rehearsal } = saved.document;
  const rewrite = verdict === "improved" ? best : flags.unproven && unproven;
  if (!rewrite) {
    const cure = unproven
      ? `To take its unproven leader knowingly: ${applyCommandFor(saved)}`
      : "Name another run, or make a new one.";
    throw new InputError(`Run ${id} kept no rewrite of ${skill} (verdict: ${verdict}). ${cure}`);
  }
  const { description } = rewrite;
  const refusal = refusalOf(description, {
    keep: [],
    maxLength: DEFAULTS.maxLength,
    copiesACase: () => false,
  });
  if (refusal)
    throw new InputError(
      `The rewrite in ${shown(saved.folder)} was not written, since ${refusal}. Make a new run.`,
    );

  const dir = resolve(flags.dir ?? saved.inputs.dir);
  const path = resolve(dir, relative(saved.inputs.dir, saved.inputs.skill ?? ""));
  if (!existsSync(path)) {
    throw new InputError(
      `${shown(path)} does not exist. Give --dir the folder that the run's --dir has moved to.`,
    );
  }
  const written = replaceDescription(path, { from: original.description, to: description });
  if (verdict !== "improved") output.warn("This rewrite is unproven: it did not meet the keep rule.");
  if (status !== "complete")
    output.warn(`The run did not complete (status: ${status}), so its held-out figures may be missing.`);

  const notice = rehearsalNotice({ ...saved, inputs: { ...saved.inputs, dir, skill: path } });
  const warnings = [...output.warnings, ...(notice ? [notice] : [])];
  const fields = {
    warnings,
    run: id,
    skill,
    path: portablePath(dir, path),
    description,
    written,
    agent,
    rehearsal,
  };
  output.result(fields, (terminal) =>
    sections(
      printable(
        written
          ? `Wrote the description from run ${id} to ${shown(path)}.`
          : `${shown(path)} already has the description from run ${id}.`,
      ),
      written && wordDiff(terminal, original.description, description),
      notice && terminal.paint("yellow", printable(notice)),
    ),
  );
  return EXIT.done;
}

/** Without `run`, the latest optimize run. One that has no result is never passed over for an older one. */
function loadOptimizeRun(out: string, run: string | undefined): SavedRun<OptimizeResult> {
  for (const folder of run === undefined ? runFolders(out) : [findRunFolder(out, run)]) {
    const saved = loadResult(folder);
    if (saved?.document.kind === "optimize") return { ...saved, document: saved.document };
    const kind = saved?.document.kind ?? loadJob(folder).job.task.kind;
    if (kind === "optimize") {
      throw new InputError(
        `${shown(folder)} has not ended. Name another run, or go on with it: ${resumeCommandFor(folder)}`,
      );
    }
    if (run !== undefined)
      throw new InputError(`${run} is a run of ${kind}, which has no rewrite. Name a run of optimize.`);
  }
  throw new InputError(
    `There is no optimize run under ${folderName(out)}. Run "triggerfit optimize" first, or give --out.`,
  );
}
