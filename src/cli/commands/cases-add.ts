import { resolve } from "node:path";
import { addDraftsOfRun } from "../../app/commands/add-cases.js";
import { outFolder } from "../../app/runs/out-folder.js";
import { displayPath } from "../../files/fs/paths.js";
import { renderAddedCases } from "../../report/terminal/cases-generate.js";
import type { AddCasesFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";

export async function casesAddCommand(
  { out, dir, cases }: AddCasesFlags,
  { output, context, args }: Invocation,
): Promise<number> {
  const { fields, project } = addDraftsOfRun({ run: args[0], out: outFolder(out), dir, cases }, context);
  const skills = fields.skills.map(({ path, ...counts }) => ({
    ...counts,
    file: path && displayPath(resolve(project.finder.dir, path)),
  }));
  output.result(fields, (terminal) => renderAddedCases(terminal, skills), [
    { purpose: "To read them", command: project.commandFor(["cases", "list", "--verbose"]) },
  ]);
  return EXIT.done;
}
