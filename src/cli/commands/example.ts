import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { plural } from "../../core/text.js";
import { isFile, portablePath, shown } from "../../files/paths.js";
import { attempt, readUtf8 } from "../../files/text-file.js";
import { writeText } from "../../files/writing.js";
import { paragraph } from "../../report/terminal.js";
import type { ExampleFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { commandLine, localArgs, selectionArgs } from "../output/command-line.js";

const SUITES = join(dirname(createRequire(import.meta.url).resolve("triggerfit/package.json")), "suites");

/** Those whose description is vague on purpose. */
const SKILL_TO_TRY: Record<string, string> = { documents: "pdf-forms", databases: "schema-migrations" };

export async function exampleCommand(
  flags: ExampleFlags,
  { output, args: [suite = ""] }: Invocation,
): Promise<number> {
  const [from, dir] = [join(SUITES, suite), resolve(flags.to)];
  if (existsSync(dir) && attempt("write", dir, () => readdirSync(dir)).length > 0)
    throw new InputError(`${flags.to} is not empty, so nothing was copied. Name another folder with --to.`);
  const files = readdirSync(from, { recursive: true, encoding: "utf8" }).filter((file) =>
    isFile(join(from, file)),
  );
  for (const file of files) writeText(join(dir, file), readUtf8(join(from, file)));

  const skills = readdirSync(join(from, "skills")).sort();
  const skill = SKILL_TO_TRY[suite];
  output.result(
    { suite, path: portablePath(".", dir), skills },
    (terminal) =>
      paragraph(
        terminal,
        `Copied ${plural(skills.length, "skill")}, with model-labelled cases, to ${shown(dir)}: ${skills.join(", ")}.`,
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
