import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { addDraftsOfRun } from "../../app/commands/add-cases.js";
import { addRequest } from "../../app/commands/add-request.js";
import { outFolder } from "../../app/runs/out-folder.js";
import { InputError } from "../../core/errors.js";
import { displayPath } from "../../files/fs/paths.js";
import { renderAddedCases, renderAddedRequest } from "../../report/terminal/cases-generate.js";
import type { AddCasesFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { reviewStep } from "../output/next-steps.js";

export async function casesAddCommand(flags: AddCasesFlags, invocation: Invocation): Promise<number> {
  if (flags.request === undefined) addDrafts(flags, invocation);
  else addOneRequest(flags.request, flags, invocation);
  return EXIT.done;
}

function addDrafts(flags: AddCasesFlags, { output, context, args }: Invocation): void {
  const { out, dir, cases, skill, negative } = flags;
  if (skill !== undefined || negative)
    throw new InputError(
      "--skill and --negative need --request. A run's drafts have their own skill and labels.",
    );
  if (args[0]?.includes(" ") && !existsSync(args[0]))
    throw new InputError("That is no run. To add a request as a case, give it with --request.");
  const { fields, project } = addDraftsOfRun({ run: args[0], out: outFolder(out), dir, cases }, context);
  const skills = fields.skills.map(({ path, ...counts }) => ({
    ...counts,
    file: path && displayPath(resolve(project.finder.dir, path)),
  }));
  output.result(fields, (terminal) => renderAddedCases(terminal, skills), [reviewStep(project)]);
}

function addOneRequest(query: string, flags: AddCasesFlags, { output, context, args }: Invocation): void {
  const { dir = ".", cases, skill, negative } = flags;
  if (args.length > 0)
    throw new InputError(
      "Give cases add either a run or --request. Put a request of several words in quotes.",
    );
  const { fields, project } = addRequest({ query, shouldTrigger: !negative }, { dir, skill, cases }, context);
  const file = fields.path && displayPath(resolve(dir, fields.path));
  output.result(fields, (terminal) => renderAddedRequest(terminal, fields, file), [
    { purpose: "To score the description on its cases", command: project.commandFor(["eval"]) },
  ]);
}
