import { InputError } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { compare } from "../engine/compare.js";
import { readCandidates } from "../files/candidates-file.js";
import { compareText } from "../report/compare-text.js";
import type { CompareFlags } from "./flags.js";
import type { Invocation } from "./invocation.js";
import { Providers } from "./providers.js";
import { recordRun, withFooter } from "./recorded-run.js";
import { findSubjects } from "./scope.js";

export async function compareCommand(flags: CompareFlags, invocation: Invocation): Promise<number> {
  const { output } = invocation;
  const providers = new Providers(flags, invocation);
  const given =
    flags.candidates === undefined
      ? (flags.description ?? []).map(oneLine)
      : readCandidates(flags.candidates);
  if (given.length === 0)
    throw new InputError("There is nothing to compare. Give --description TEXT or --candidates FILE.");
  if (given.includes("")) throw new InputError("--description is empty. Give it the text to score.");

  const [subject] = findSubjects(flags, output.warn);
  const { skill } = subject;
  const descriptions = given.length === 1 ? [skill.description, ...given] : given;
  const saved = await recordRun(flags, invocation, { providers, skill }, (run) =>
    compare(run, subject, descriptions),
  );
  output.result(saved.document, (terminal) =>
    withFooter(terminal, saved, compareText(terminal, saved.document)),
  );
  return saved.exitCode;
}
