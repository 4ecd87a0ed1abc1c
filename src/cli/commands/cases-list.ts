import { listProjectCases } from "../../app/commands/list-cases.js";
import { outFolder } from "../../app/runs/out-folder.js";
import { readConfigOrEmpty } from "../../files/inputs/config.js";
import { hasWaitingRequests } from "../../files/runs/imported.js";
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
  const hasImported = hasWaitingRequests(outFolder(readConfigOrEmpty(project.finder.dir).out));
  const waiting = [hasImported && "the imported requests", hasDrafts && "the drafts"]
    .filter(Boolean)
    .join(" and ");
  const review = waiting !== "" && {
    ...reviewStep(project),
    purpose: `To review ${waiting}, with one key each`,
  };
  // Only the last steps are shown, and what was imported costs less than new drafts.
  output.result(
    fields,
    (terminal) => renderCaseListing(terminal, fields),
    hasImported ? [...next, review] : [review, ...next],
  );
  if (fields.error === undefined) return EXIT.done;
  output.printError(fields.error);
  return EXIT.badInput;
}
