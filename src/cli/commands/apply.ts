import { setImmediate } from "node:timers/promises";
import { applyRun, findRunToApply } from "../../app/commands/apply.js";
import { outFolder } from "../../app/runs/out-folder.js";
import { rehearsalStep } from "../../app/steps.js";
import { providerText } from "../../core/text.js";
import { shown } from "../../files/paths.js";
import { wordDiff } from "../../report/changes.js";
import { stepSentence } from "../../report/steps.js";
import { paragraph, sections } from "../../report/terminal.js";
import type { ApplyFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { afterWriting } from "../output/next-steps.js";

export async function applyCommand(
  flags: ApplyFlags,
  { output, context, args }: Invocation,
): Promise<number> {
  const { unproven, force } = flags;
  const saved = findRunToApply(outFolder(flags.out), args[0], context);
  const { fields, rewritten, dir } = applyRun(saved, { dir: flags.dir, unproven, force }, context);

  const paths = rewritten.map(({ path }) => path);
  const inputs = { ...saved.inputs, dir, skill: fields.skills ? null : (paths[0] ?? null) };
  const check = rehearsalStep(context.commandLine, { ...saved, inputs });
  output.result(
    { warnings: [...context.warnings.list, ...(check ? [stepSentence(check)] : [])], ...fields },
    (terminal) =>
      sections(
        ...rewritten.flatMap(({ path, was, to }) =>
          was === to
            ? paragraph(terminal, `${shown(path)} already has the description from run ${fields.run}.`)
            : [
                paragraph(terminal, `Wrote the description from run ${fields.run} to ${shown(path)}.`),
                wordDiff(terminal, was, to),
              ],
        ),
        paragraph(terminal, `The run was on ${providerText(fields.agent)}.`),
      ),
    [check, afterWriting(inputs, paths)],
  );
  // A signal that waited is delivered within two turns of the event loop, and then gives the exit code.
  await setImmediate().then(() => setImmediate());
  return EXIT.done;
}
