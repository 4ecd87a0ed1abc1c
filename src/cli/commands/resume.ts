import { resumeRun } from "../../app/commands/resume.js";
import { flagName, resumeOverrides } from "../../app/options.js";
import { outFolder } from "../../app/runs/out-folder.js";
import { parseInput } from "../../core/errors.js";
import type { ResumeFlags } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { presentResult } from "../output/present.js";

export async function resumeCommand(flags: ResumeFlags, invocation: Invocation): Promise<number> {
  const overrides = parseInput(resumeOverrides, flags, flagName);
  const options = { run: invocation.args[0], out: outFolder(flags.out), overrides };
  return presentResult(await resumeRun(options, invocation.context), invocation);
}
