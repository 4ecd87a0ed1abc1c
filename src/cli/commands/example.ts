import { resolve } from "node:path";
import { selectionArgs } from "../../app/command-line.js";
import { copySuite } from "../../app/commands/example.js";
import { displayPath } from "../../files/fs/paths.js";
import { renderParagraph } from "../../report/terminal/terminal.js";
import { plural } from "../../util/text.js";
import type { ExampleFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { commandLine, localArgs } from "../output/command-line.js";

/** Those whose description is vague on purpose. */
const SKILL_TO_TRY: Record<string, string> = { documents: "pdf-forms", databases: "schema-migrations" };

export async function exampleCommand(
  flags: ExampleFlags,
  { output, args: [suite = ""] }: Invocation,
): Promise<number> {
  const fields = copySuite(suite, flags.to);
  const [dir, { skills }] = [resolve(flags.to), fields];
  const skill = SKILL_TO_TRY[suite];
  output.result(
    fields,
    (terminal) =>
      renderParagraph(
        terminal,
        `Copied ${plural(skills.length, "skill")}, with model-labelled cases, to ${displayPath(dir)}: ${skills.join(", ")}.`,
      ),
    [
      skill
        ? {
            purpose: "To improve a vague description, with no key",
            command: commandLine(
              "optimize",
              ...selectionArgs({ dir, skill }),
              ...localArgs(dir, "agent", "proposer"),
            ),
          }
        : {
            purpose: "To check its facts, with no key",
            command: commandLine("contract", ...selectionArgs({ dir })),
          },
    ],
  );
  return EXIT.done;
}
