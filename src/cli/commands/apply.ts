import { setImmediate } from "node:timers/promises";
import { applyRun, findRunToApply } from "../../app/commands/apply.js";
import { outFolder } from "../../app/runs/out-folder.js";
import { addDraftsStep, rehearsalStep } from "../../app/steps.js";
import { displayPath } from "../../files/fs/paths.js";
import { formatNextStep } from "../../report/terminal/messages.js";
import { joinSections, renderParagraph } from "../../report/terminal/terminal.js";
import { renderWordDiff } from "../../report/terminal/word-diff.js";
import { formatProvider } from "../../util/text.js";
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
    { warnings: [...context.warnings.list, ...(check ? [formatNextStep(check)] : [])], ...fields },
    (terminal) =>
      joinSections(
        ...rewritten.flatMap(({ path, was, to }) =>
          was === to
            ? renderParagraph(
                terminal,
                `${displayPath(path)} already has the description from run ${fields.run}.`,
              )
            : [
                renderParagraph(
                  terminal,
                  `Wrote the description from run ${fields.run} to ${displayPath(path)}.`,
                ),
                renderWordDiff(terminal, was, to),
              ],
        ),
        renderParagraph(terminal, `The run was on ${formatProvider(fields.agent)}.`),
      ),
    // A skill may have no other cases, and the last step needs some.
    [check, addDraftsStep(context.commandLine, saved), afterWriting(inputs, paths)],
  );
  // A signal that waited is delivered within two turns of the event loop, and then gives the exit code.
  await setImmediate().then(() => setImmediate());
  return EXIT.done;
}
