import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { refusalOf } from "../core/candidate-checks.js";
import { DEFAULTS } from "../core/defaults.js";
import { InputError } from "../core/errors.js";
import { loadOptimizeRun } from "../files/run-store.js";
import { replaceDescription } from "../files/skill-file.js";
import { portablePath, shown } from "../files/text-file.js";
import { wordDiff } from "../report/changes.js";
import { printable, sections } from "../report/terminal.js";
import type { ApplyFlags } from "./flags.js";
import { EXIT, type Invocation } from "./invocation.js";
import { applyCommandFor, rehearsalNotice } from "./next-steps.js";
import { outFolder } from "./scope.js";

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
