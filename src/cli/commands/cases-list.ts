import { listProjectCases } from "../../app/commands/list-cases.js";
import { renderCaseListing } from "../../report/terminal/cases-list.js";
import type { SelectionFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { parseSelection } from "../options.js";

export async function casesListCommand(
  flags: SelectionFlags,
  { output, context }: Invocation,
): Promise<number> {
  const { fields, next } = listProjectCases(parseSelection(flags), context);
  output.result(fields, (terminal) => renderCaseListing(terminal, fields), next);
  if (fields.error === undefined) return EXIT.done;
  output.printError(fields.error);
  return EXIT.badInput;
}
