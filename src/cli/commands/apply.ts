import { resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { doubtAbout, findingsIn, keptRewrite, type SearchResult } from "../../core/rewrites.js";
import { providerText } from "../../core/text.js";
import { folderName, portablePath, shown } from "../../files/paths.js";
import { findRunFolder, runFolders } from "../../files/runs/folders.js";
import { loadJob } from "../../files/runs/job.js";
import { loadLayerJob } from "../../files/runs/layer-job.js";
import { loadResult, type SavedRun } from "../../files/runs/result.js";
import { wordDiff } from "../../report/changes.js";
import { printable, sections } from "../../report/terminal.js";
import type { ApplyFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { applyCommandFor, rehearsalNotice } from "../output/next-steps.js";
import { outFolder } from "../runs/out-folder.js";
import { writeRewrites } from "../runs/rewriting.js";
import { notEnded } from "../runs/saved-results.js";

export async function applyCommand(flags: ApplyFlags, { output, args }: Invocation): Promise<number> {
  const saved = loadOptimizeRun(outFolder(flags.out), args[0]);
  const { document } = saved;
  const { id, status, agent, rehearsal } = document;
  const findings = findingsIn(document).filter((one) => keptRewrite(one) || (flags.unproven && one.unproven));
  if (findings.length === 0) throw nothingKept(saved);
  const doubt = doubtAbout(document);
  if (doubt && !flags.unproven)
    throw new InputError(`${doubt} To take the rewrites knowingly, add --unproven.`);
  if (doubt) output.warn(doubt);

  const dir = resolve(flags.dir ?? saved.inputs.dir);
  const rewritten = writeRewrites(findings, dir);
  for (const { skill } of findings.filter((one) => !keptRewrite(one)))
    output.warn(`The rewrite of ${skill} is unproven: it did not meet the keep rule.`);
  if (status !== "complete")
    output.warn(`The run did not complete (status: ${status}), so its held-out figures may be missing.`);

  const skill = document.all ? null : (rewritten[0]?.path ?? null);
  const notice = rehearsalNotice({ ...saved, inputs: { ...saved.inputs, dir, skill } });
  const warnings = [...output.warnings, ...(notice ? [notice] : [])];
  const skills = rewritten.map(({ skill, path, to, written }) => ({
    skill,
    path: portablePath(dir, path),
    description: to,
    written,
  }));
  output.result(
    { warnings, run: id, ...(document.all ? { skills } : skills[0]), agent, rehearsal },
    (terminal) =>
      sections(
        ...rewritten.flatMap(({ path, from, to, written }) => [
          printable(
            written
              ? `Wrote the description from run ${id} to ${shown(path)}.`
              : `${shown(path)} already has the description from run ${id}.`,
          ),
          written && wordDiff(terminal, from, to),
        ]),
        printable(`The run was on ${providerText(agent)}.`),
        notice && terminal.paint("yellow", printable(notice)),
      ),
  );
  return EXIT.done;
}

function nothingKept(saved: SavedRun<SearchResult>): InputError {
  const { document } = saved;
  const cure = findingsIn(document).some(({ unproven }) => unproven)
    ? `To take its unproven leader knowingly: ${applyCommandFor(saved)}`
    : "Name another run, or make a new one.";
  const of = document.all ? "" : ` of ${document.skill}`;
  return new InputError(`Run ${document.id} kept no rewrite${of} (verdict: ${document.verdict}). ${cure}`);
}

/** Without `run`, the latest optimize run. One that has no result is never passed over for an older one. */
function loadOptimizeRun(out: string, run: string | undefined): SavedRun<SearchResult> {
  for (const folder of run === undefined ? runFolders(out) : [findRunFolder(out, run)]) {
    const saved = loadResult(folder);
    if (saved?.document.kind === "optimize") return { ...saved, document: saved.document };
    const kind = saved?.document.kind ?? loadLayerJob(folder)?.job.layer ?? loadJob(folder).job.task.kind;
    if (kind === "optimize") throw notEnded(folder);
    if (run !== undefined)
      throw new InputError(
        `${run} is a run of ${kind === "against" ? "compare" : kind}, which has no rewrite. Name a run of optimize.`,
      );
  }
  throw new InputError(
    `There is no optimize run under ${folderName(out)}. Run "triggerfit optimize" first, or give --out.`,
  );
}
