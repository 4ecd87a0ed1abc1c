// What a user is likely to do after a run.

import { basename, dirname, join, resolve } from "node:path";
import type { CompareResult, EvalResult } from "../../core/documents.js";
import { hasFailed } from "../../core/gates.js";
import { isWrong } from "../../core/outcomes.js";
import type { Plan } from "../../core/plan.js";
import { hasModel, OBSERVATIONS } from "../../core/provider-names.js";
import { doubtAbout, findingsIn, type SearchResult } from "../../core/rewrites.js";
import { isShard } from "../../core/shards.js";
import { configFor } from "../../files/config-file.js";
import { shown } from "../../files/paths.js";
import type { JobOptions } from "../../files/runs/job.js";
import type { RunInputs } from "../../files/runs/record-file.js";
import { DESCRIPTIONS, descriptionsIn, hasResult, type SavedRun } from "../../files/runs/result.js";
import { gitOutput } from "../../io/git.js";
import type { Step, Steps } from "../../report/steps.js";
import { userEnvironment } from "../environment.js";
import { flagName } from "../flags.js";
import type { FinishedRun } from "../runs/execution.js";
import { outFolder } from "../runs/out-folder.js";
import { refusalToWrite } from "../runs/rewriting.js";
import {
  agentArgs,
  asArgument,
  commandLine,
  flag,
  localArgs,
  selectionArgs,
  typedCommand,
} from "./command-line.js";

export function stepsAfter(finished: FinishedRun, written = false): Steps {
  const { saved, options } = finished;
  const { document, folder } = saved;
  const resume = resumeStepOf(finished);
  if (!hasResult(folder)) return [unsavedStep(folder)];
  if (isShard(document)) {
    const purpose = `To merge all ${document.shard.count} shards, name each`;
    return [resume ?? { purpose, command: commandLine("report", asArgument(folder)) }];
  }
  const first = [reportStep(folder), rehearsalStep(saved)];
  if (resume) return [...first, resume];
  if (document.kind === "eval") return [...first, afterEval({ ...saved, document }, options)];
  if (document.kind === "compare") return [...first, afterCompare({ ...saved, document })];
  return [...first, ...afterSearch({ ...saved, document }, written)];
}

/** It goes with every result of the local agent. It names the saved descriptions, so that it means the same after `apply`. */
export function rehearsalStep({ folder, document, inputs }: SavedRun): Step | null {
  if (!document.rehearsal) return null;
  const against = document.kind === "compare" ? document.against : null;
  if (against) {
    const where = inputArgs({ ...inputs, skill: against.change === "removed" ? null : inputs.skill });
    const command = commandLine("compare", "--agent", "claude", ...where, ...flag("--against", against.ref));
    return { purpose: "This is a local rehearsal, not Claude. To check it there, on your quota", command };
  }
  const compares = descriptionsIn(document).length > 1;
  const when = document.kind === "optimize" && document.all && document.diff ? " once it is applied" : "";
  return {
    purpose: `This is a local rehearsal, not Claude. To check it there${when}, on your quota`,
    command: commandLine(
      compares ? "compare" : "eval",
      ...["--agent", "claude"],
      ...inputArgs(inputs),
      ...flag("--candidates", compares ? shown(join(folder, DESCRIPTIONS)) : null),
    ),
  };
}

export function reportStep(folder: string): Step {
  return pageStep([asArgument(folder)]);
}

export function pageStep(args: readonly string[]): Step {
  const command = `${commandLine("report", ...args, "--format", "html")} > report.html`;
  return { purpose: "To read it in a browser", command };
}

export function unsavedStep(folder: string): Step {
  return {
    ...resumeStep(folder),
    purpose: "The result could not be saved. To make it again, once that is mended",
  };
}

/** What finds the runs beside this one. */
export function outArgs(folder: string): string[] {
  const out = dirname(folder);
  return flag("--out", out === outFolder(configFor(".").out) ? null : shown(out));
}

/** A limit is for the whole run, so one that was reached must be raised. */
export function resumeStep(folder: string, reached: Partial<Plan["limits"]> = {}): Step {
  const raised = Object.entries(reached).flatMap(([field, limit]) => [
    flagName(field),
    String(2 * (limit ?? 0)),
  ]);
  return { purpose: "To go on", command: commandLine("resume", asArgument(folder), ...raised) };
}

export function resumeStepOf({ saved: { document, folder }, reached }: FinishedRun): Step | null {
  const isFinal = document.status === "complete" || document.agent.name === OBSERVATIONS;
  return isFinal ? null : resumeStep(folder, reached);
}

export function applyStep(args: readonly string[]): Step {
  return { purpose: "To apply it", command: commandLine("apply", ...args) };
}

export function unprovenStep(folder: string): Step {
  return {
    purpose: "To take what is unproven, knowingly",
    command: commandLine("apply", asArgument(folder), "--unproven"),
  };
}

/** The gate of CI tries more of the siblings' requests than a search does. */
export function afterWriting(inputs: RunInputs, files: readonly string[]): Step {
  // --cases is for one skill. Otherwise the others are worth a look too.
  const where = inputArgs({ ...inputs, skill: inputs.cases && inputs.skill });
  const isCommitted = (file: string): boolean =>
    gitOutput(["cat-file", "-e", `HEAD:./${basename(file)}`], {
      cwd: dirname(file),
      env: userEnvironment().env,
    }) !== null;
  return files.some(isCommitted)
    ? {
        purpose: "To judge the edit as CI would, on more of the siblings' requests",
        command: commandLine("compare", ...where, "--against", "HEAD"),
      }
    : { purpose: "To score the descriptions as they are now", command: commandLine("eval", ...where) };
}

export function draftStep(inputs: RunInputs, agent: string): Step {
  const proposer = hasModel(agent) ? agent : "claude";
  return {
    purpose: "To have a model draft more cases",
    command: commandLine("cases", "generate", ...inputArgs(inputs), "--proposer", proposer),
  };
}

export function afterDryRun(): Steps {
  return [{ purpose: "To run it", command: typedCommand("--dry-run") }];
}

function afterEval(
  { document, folder, inputs }: SavedRun<EvalResult>,
  options: JobOptions | null,
): Step | null {
  const worst = document.skills.find(({ cases }) => cases.some(isWrong));
  if (!worst?.path) {
    const command = `${commandLine("report", asArgument(folder), "--json")} > baseline.json`;
    return { purpose: "To keep it as a baseline for CI", command };
  }
  if (!options || document.agent.name === OBSERVATIONS) return null;
  const args = [
    ...inputArgs({ ...inputs, skill: resolve(inputs.dir, worst.path) }),
    ...agentArgs(options, inputs.dir),
    ...flag("--fixture", inputs.fixture && shown(inputs.fixture)),
  ];
  const search = `a better description of ${worst.name}`;
  return hasModel(options.agent)
    ? { purpose: `To price a search for ${search}`, command: commandLine("optimize", ...args, "--dry-run") }
    : {
        purpose: `To search for ${search}`,
        command: commandLine("optimize", ...args, ...localArgs(inputs.dir, "proposer")),
      };
}

function afterCompare({ document, folder, inputs }: SavedRun<CompareResult>): Step | null {
  if (document.against) {
    const command = commandLine("optimize", ...inputArgs(inputs), "--dry-run");
    const canBeSearched = document.against.change !== "removed" && document.arms[1]?.cases.length;
    return canBeSearched && document.gates.some(hasFailed)
      ? { purpose: "To plan a search for a better wording", command }
      : null;
  }
  if (document.winner === null) return draftStep(inputs, document.agent.name);
  if (refusalToWrite(document.arms[document.winner]?.description ?? "")) return null;
  return { purpose: "To write the winner into SKILL.md", command: commandLine("apply", asArgument(folder)) };
}

function afterSearch({ document, folder, inputs }: SavedRun<SearchResult>, written: boolean): Steps {
  const findings = findingsIn(document);
  if (written)
    return [
      afterWriting(
        inputs,
        findings.map(({ path }) => resolve(inputs.dir, path ?? "")),
      ),
    ];
  if (doubtAbout(document)) return [];
  if (document.diff) return [applyStep([asArgument(folder)])];
  const hasLeader = findings.some(({ unproven }) => unproven);
  return [
    hasLeader && unprovenStep(folder),
    inputs.skill !== null &&
      (document.rehearsal && document.verdict === "unchanged"
        ? realSearchStep(inputs)
        : draftStep(inputs, document.agent.name)),
  ];
}

/** The local proposer can only rearrange what SKILL.md says. */
function realSearchStep(inputs: RunInputs): Step {
  const command = commandLine("optimize", ...inputArgs(inputs), "--agent", "claude", "--dry-run");
  return { purpose: "To price a search in which Claude decides and rewrites", command };
}

function inputArgs(inputs: RunInputs): string[] {
  const skills = inputs.skill ? [inputs.skill] : inputs.skills;
  return selectionArgs({ ...inputs, skill: skills?.map((path) => asArgument(dirname(path))) });
}
