import { evaluate } from "../engine/evaluate.js";
import { evalText } from "../report/eval-text.js";
import type { RunFlags } from "./flags.js";
import type { Invocation } from "./invocation.js";
import { Providers } from "./providers.js";
import { recordRun, withFooter } from "./recorded-run.js";
import { findSubjects } from "./scope.js";

export async function evalCommand(flags: RunFlags, invocation: Invocation): Promise<number> {
  const { output } = invocation;
  const providers = new Providers(flags, invocation);
  const subjects = findSubjects(flags, output.warn);
  const skill = flags.skill === undefined ? null : subjects[0].skill;
  const saved = await recordRun(flags, invocation, { providers, skill }, (run) => evaluate(run, subjects));
  output.result(saved.document, (terminal) =>
    withFooter(terminal, saved, evalText(terminal, saved.document)),
  );
  return saved.exitCode;
}
