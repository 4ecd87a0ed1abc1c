import { listProjectCases } from "../../app/commands/list-cases.js";
import { renderCaseListing } from "../../report/terminal/cases-list.js";
import type { SelectionFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { parseSelection } from "../options.js";
import { reviewStep } from "../output/next-steps.js";

export async function casesListCommand(
  flags: SelectionFlags,
  { output, context }: Invocation,
): Promise<number> {
  const { fields, project, next } = listProjectCases(parseSelection(flags), context);
  const hasDrafts = fields.skills.some(({ cases }) => cases.some(({ modelLabelled }) => modelLabelled));
  output.result(fields, (terminal) => renderCaseListing(terminal, fields), [
    hasDrafts && { ...reviewStep(project), purpose: "To review the drafts, with one key each" },
    ...next,
  ]);
  if (fields.error === undefined) return EXIT.done;
  output.printError(fields.error);
  return EXIT.badInput;
}
