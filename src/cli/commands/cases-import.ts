import { importProjectCases } from "../../app/commands/import-cases.js";
import { outFolder } from "../../app/runs/out-folder.js";
import { renderImport } from "../../report/terminal/cases-import.js";
import type { ImportFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { parseSelection } from "../options.js";
import { typedCommand } from "../output/command-line.js";
import { afterDryRun, reviewStep } from "../output/next-steps.js";

export async function casesImportCommand(
  flags: ImportFlags,
  { output, context, args }: Invocation,
): Promise<number> {
  const { from, allProjects = false, dryRun = false } = flags;
  const [path, out] = [args[0], outFolder(flags.out)];
  const { fields, project } = await importProjectCases(
    { selection: parseSelection(flags), from, path, allProjects, out, dryRun },
    context,
  );
  const hasCandidates = fields.candidates.length > 0;
  output.result(fields, (terminal) => renderImport(terminal, fields), [
    !hasCandidates &&
      !allProjects &&
      path === undefined && {
        purpose: "If you use these skills in other projects, to read those conversations too",
        command: `${typedCommand()} --all-projects`,
      },
    ...(hasCandidates ? (dryRun ? afterDryRun() : [reviewStep(project, out)]) : []),
  ]);
  return EXIT.done;
}
