import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { CompareResult, Finding } from "../../core/documents.js";
import { InputError } from "../../core/errors.js";
import {
  contradictionIn,
  doubtAbout,
  findingsIn,
  keptRewrite,
  type SearchResult,
} from "../../core/rewrites.js";
import { providerText } from "../../core/text.js";
import { folderName, portablePath, shown } from "../../files/paths.js";
import { findRunFolder, runFolders } from "../../files/runs/folders.js";
import { loadJob } from "../../files/runs/job.js";
import { loadLayerJob } from "../../files/runs/layer-job.js";
import { loadResult, type SavedRun } from "../../files/runs/result.js";
import { wordDiff } from "../../report/changes.js";
import { stepSentence } from "../../report/steps.js";
import { paragraph, sections } from "../../report/terminal.js";
import type { ApplyFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { afterWriting, draftStep, rehearsalStep, unprovenStep } from "../output/next-steps.js";
import { checkMayWrite } from "../runs/foreign-runs.js";
import { outFolder } from "../runs/out-folder.js";
import { type Edit, editOf, writeRewrites } from "../runs/rewriting.js";
import { notEnded } from "../runs/saved-results.js";

interface Winners {
  edits: Edit[];
  /** For when they have been written. */
  cautions: string[];
}

export async function applyCommand(flags: ApplyFlags, invocation: Invocation): Promise<number> {
  const { output, args } = invocation;
  const saved = runToApply(outFolder(flags.out), args[0]);
  const { document } = saved;
  const { id, agent, rehearsal } = document;
  const { edits, cautions } =
    document.kind === "compare"
      ? winnerOf({ ...saved, document })
      : rewritesOf({ ...saved, document }, flags);
  const dir = resolve(flags.dir ?? saved.inputs.dir);
  checkMayWrite(
    saved.folder,
    edits.map(({ path }) => resolve(dir, path)),
    flags.dir,
  );
  // Asking for the signal makes Ctrl-C and the like wait, where they would end the process between two files.
  invocation.signal.throwIfAborted();
  const rewritten = writeRewrites(edits, dir);
  for (const caution of cautions) output.warn(caution);

  const isForAll = document.kind === "optimize" && document.all;
  const skill = isForAll ? null : (rewritten[0]?.path ?? null);
  const inputs = { ...saved.inputs, dir, skill };
  const check = rehearsalStep({ ...saved, inputs });
  const warnings = [...output.warnings, ...(check ? [stepSentence(check)] : [])];
  const skills = rewritten.map(({ skill, path, to, was }) => ({
    skill,
    path: portablePath(dir, path),
    description: to,
    written: was !== to,
  }));
  output.result(
    { warnings, run: id, ...(isForAll ? { skills } : skills[0]), agent, rehearsal },
    (terminal) =>
      sections(
        ...rewritten.flatMap(({ path, was, to }) =>
          was === to
            ? paragraph(terminal, `${shown(path)} already has the description from run ${id}.`)
            : [
                paragraph(terminal, `Wrote the description from run ${id} to ${shown(path)}.`),
                wordDiff(terminal, was, to),
              ],
        ),
        paragraph(terminal, `The run was on ${providerText(agent)}.`),
      ),
    [
      check,
      afterWriting(
        inputs,
        rewritten.map(({ path }) => path),
      ),
    ],
  );
  // A signal that waited is delivered within two turns of the event loop, and then gives the exit code.
  await setImmediate().then(() => setImmediate());
  return EXIT.done;
}

function rewritesOf({ document, folder }: SavedRun<SearchResult>, { unproven, force }: ApplyFlags): Winners {
  const { id, status, verdict } = document;
  const findings = findingsIn(document).filter((one) => keptRewrite(one) || (unproven && one.unproven));
  if (findings.length === 0) {
    const cure = findingsIn(document).some((one) => one.unproven)
      ? stepSentence(unprovenStep(folder))
      : "Name another run, or make a new one.";
    throw new InputError(
      `Run ${id} kept no rewrite${document.all ? "" : ` of ${document.skill}`} (verdict: ${verdict}). ${cure}`,
    );
  }
  const doubt = doubtAbout(document);
  if (doubt && !force) throw new InputError(`${doubt} To take the rewrites knowingly, add --force.`);
  const cautions = [
    ...(doubt ? [doubt] : []),
    ...findings.flatMap(cautionsAbout),
    ...(status === "complete"
      ? []
      : [`The run did not complete (status: ${status}), so its held-out figures may be missing.`]),
  ];
  return { edits: findings.map(editOf), cautions };
}

function cautionsAbout(finding: Finding): string[] {
  const { skill, unproven, heldOutGain } = finding;
  // Only a rewrite that met the keep rule goes on to the held-out cases.
  const reason =
    contradictionIn(finding) ??
    (unproven && (heldOutGain ? unproven.reason : "it did not meet the keep rule"));
  return reason ? [`The rewrite of ${skill} is unproven: ${reason}.`] : [];
}

function winnerOf({
  document: { id, skill, arms, winner, agent },
  inputs,
}: SavedRun<CompareResult>): Winners {
  const to = winner === null ? undefined : arms[winner]?.description;
  if (to === undefined)
    throw new InputError(`Run ${id} has no winner. ${stepSentence(draftStep(inputs, agent.name))}`);
  const path = portablePath(inputs.dir, inputs.skill ?? "");
  return { edits: [{ skill, path, from: arms.map(({ description }) => description), to }], cautions: [] };
}

/** Without `run`, the latest optimize run. One that has no result is never passed over for an older one. */
function runToApply(out: string, run: string | undefined): SavedRun<SearchResult | CompareResult> {
  for (const folder of run === undefined ? runFolders(out) : [findRunFolder(out, run)]) {
    const saved = loadResult(folder);
    if (saved?.document.kind === "optimize") return { ...saved, document: saved.document };
    if (saved?.document.kind === "compare" && !saved.document.against && run !== undefined)
      return { ...saved, document: saved.document };
    const kind = saved?.document.kind ?? loadLayerJob(folder)?.job.layer ?? loadJob(folder).job.task.kind;
    if (kind === "optimize" || (kind === "compare" && !saved && run !== undefined)) throw notEnded(folder);
    if (run !== undefined) {
      const command = ["against", "compare"].includes(kind) ? "compare --against" : kind;
      throw new InputError(`${run} is a run of ${command}, which has no rewrite. Name a run of optimize.`);
    }
  }
  throw new InputError(
    `There is no optimize run under ${folderName(out)}. Run "triggerfit optimize" first, name a run of compare, or give --out.`,
  );
}
