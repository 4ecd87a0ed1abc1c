import { exportProjectCases } from "../../app/commands/export-cases.js";
import { displayPath } from "../../files/fs/paths.js";
import { LIST_SCALE, renderList } from "../../report/terminal/screen.js";
import { escapeControls, renderParagraph } from "../../report/terminal/terminal.js";
import { plural } from "../../util/text.js";
import type { ExportFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { parseSelection } from "../options.js";

export async function casesExportCommand(
  flags: ExportFlags,
  { output, context }: Invocation,
): Promise<number> {
  const { format, to, force = false } = flags;
  const { fields, text, written } = exportProjectCases(
    { selection: parseSelection(flags), format, to, force },
    context,
  );
  if (text !== null) {
    // Standard output is the case file, so nothing may follow it.
    output.result(fields, () => text.trimEnd().split("\n").map(escapeControls).join("\n"), []);
    return EXIT.done;
  }
  const lines = written.map(
    ({ skill, path, cases }) =>
      `Wrote ${plural(cases.length, "case")} of ${skill.name} to ${displayPath(path)}`,
  );
  const steps = new Map(written.map(({ next }) => [format === "plugin-eval" ? next.command : "", next]));
  output.result(
    fields,
    (terminal) =>
      renderList(terminal, lines, (line) => renderParagraph(terminal, line), {
        noun: "skill",
        scale: LIST_SCALE.listing,
      }).join("\n"),
    [...steps.values()],
  );
  return EXIT.done;
}
