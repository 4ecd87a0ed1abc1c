import { lintSkills } from "../../app/commands/lint.js";
import { renderLint } from "../../report/terminal/lint.js";
import type { LintFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { parseSelection } from "../options.js";
import { typedCommand } from "../output/command-line.js";

export async function lintCommand(flags: LintFlags, { output, context }: Invocation): Promise<number> {
  const { fields, findings, project, readable } = lintSkills(
    parseSelection(flags),
    flags.disable ?? [],
    context,
  );
  const { ok, checked, disabled } = fields;
  output.result(fields, (terminal) => renderLint(terminal, findings, checked, disabled), [
    ok
      ? project.stepFor(readable)
      : { purpose: "To check again, once they are mended", command: typedCommand() },
  ]);
  return ok ? EXIT.done : EXIT.checkFailed;
}
