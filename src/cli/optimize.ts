import { join } from "node:path";
import type { OptimizeResult } from "../core/documents.js";
import { InputError, parseInput } from "../core/errors.js";
import { searchSettings } from "../core/settings.js";
import { optimize } from "../engine/optimize.js";
import { readCandidates } from "../files/candidates-file.js";
import { PATCH, type SavedRun, UNPROVEN_PATCH } from "../files/run-store.js";
import { descriptionPatcher, replaceDescription } from "../files/skill-file.js";
import { shown } from "../files/text-file.js";
import { fixedProposer } from "../proposers/fixed.js";
import { optimizeText } from "../report/optimize-text.js";
import { flagName, type OptimizeFlags } from "./flags.js";
import { EXIT, type Invocation } from "./invocation.js";
import { applyCommandFor } from "./next-steps.js";
import { Providers } from "./providers.js";
import { recordRun, withFooter } from "./recorded-run.js";
import { findSubjects } from "./scope.js";

export async function optimizeCommand(flags: OptimizeFlags, invocation: Invocation): Promise<number> {
  const { output } = invocation;
  const providers = new Providers(flags, invocation);
  const settings = parseInput(searchSettings, flags, flagName);
  const [subject] = findSubjects(flags, output.warn);
  const { skill } = subject;
  const patchFor = descriptionPatcher(skill, flags.dir);
  // A SKILL.md that cannot be rewritten is refused before anything is spent.
  patchFor("A trial description.");
  const proposer =
    flags.candidates === undefined
      ? await providers.proposer()
      : fixedProposer(readCandidates(flags.candidates), settings.rounds);

  const saved = await recordRun(flags, invocation, { providers, skill }, (run) =>
    optimize(run, subject, { ...settings, proposer, patchFor }),
  );
  const { document } = saved;
  let { exitCode } = saved;
  let written = false;
  if (flags.write && document.verdict === "improved" && document.status === "complete") {
    try {
      replaceDescription(skill.path, { from: document.original.description, to: document.best.description });
      written = true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      output.warn(error.message);
      document.warnings.push(error.message);
      exitCode = EXIT.badInput;
    }
  }

  const state = `${shown(skill.path)} was ${written ? "rewritten" : "not changed"}.`;
  output.result({ ...document, written }, (terminal) =>
    withFooter(
      terminal,
      saved,
      optimizeText(terminal, document),
      state,
      ...(written ? [] : howToApply(saved)),
    ),
  );
  return exitCode;
}

function howToApply(saved: SavedRun<OptimizeResult>): string[] {
  const { diff, unproven } = saved.document;
  if (!diff && !unproven) return [];
  return [
    `Patch: ${shown(join(saved.folder, unproven ? UNPROVEN_PATCH : PATCH))}`,
    `To apply it: ${applyCommandFor(saved)}`,
  ];
}
