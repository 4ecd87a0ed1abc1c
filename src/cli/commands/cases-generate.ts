import { draftCount, prepareDrafting } from "../../app/commands/generate-cases.js";
import { InputError, parseInput } from "../../core/errors.js";
import { displayPath } from "../../files/fs/paths.js";
import { renderDraftingPlan, renderGeneratedCases } from "../../report/terminal/cases-generate.js";
import type { GenerateFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { parseAgents, parseSelection } from "../options.js";
import { afterDryRun } from "../output/next-steps.js";

export async function casesGenerateCommand(
  flags: GenerateFlags,
  { output, context }: Invocation,
): Promise<number> {
  const count = parseInput(draftCount, flags.count, () => "--count");
  const [settings, ...others] = parseAgents(flags);
  if (others.length > 0) throw new InputError("cases generate takes one agent and one model.");
  const { dryRun = false, probe = false } = flags;
  const drafting = await prepareDrafting(
    { selection: parseSelection(flags), settings, count, probe, dryRun },
    context,
  );
  const { project, skill, hasModel, dryRunFields } = drafting;
  const { plan } = dryRunFields;
  if (dryRun) {
    output.result(
      dryRunFields,
      (terminal) =>
        `${renderDraftingPlan(terminal, plan)}\nThis was a dry run: no model was called, and nothing was written.`,
      afterDryRun(),
    );
    return EXIT.done;
  }

  if (hasModel) {
    output.live((terminal) => renderDraftingPlan(terminal, plan));
    output.flushWarnings();
  }
  const { fields, file, all, failed } = await drafting.perform();
  output.result(
    fields,
    (terminal) => renderGeneratedCases(terminal, { ...fields, file: file && displayPath(file), all }),
    [
      !hasModel && { purpose: "To have a model draft them", command: project.draftCommandFor(skill) },
      all.some(({ shouldTrigger }) => shouldTrigger) && {
        purpose: "To score the description",
        command: project.commandFor(["eval"]),
      },
    ],
  );
  return failed ? EXIT.noResult : EXIT.done;
}
