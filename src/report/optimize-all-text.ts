import type { OptimizeAllResult } from "../core/documents.js";
import { groupedBy } from "../core/grouping.js";
import { keptRewrite } from "../core/rewrites.js";
import { firstNames } from "../core/text.js";
import { wordDiff } from "./changes.js";
import { searchComparisons } from "./comparisons.js";
import { takingsText } from "./eval-text.js";
import { rate, scoreTable } from "./scores.js";
import { paragraph, printable, sections, type Terminal, table } from "./terminal.js";

export function optimizeAllText(terminal: Terminal, result: OptimizeAllResult): string {
  const { skills, skipped, check, settings } = result;
  const rows = skills.map((finding) => [
    finding.skill,
    finding.verdict,
    rate(finding.original.heldOut, "f1"),
    keptRewrite(finding) ? rate(finding.best.heldOut, "f1") : "",
  ]);
  const skips = [...groupedBy(skipped, ({ reason }) => reason)].map(([reason, group]) =>
    paragraph(
      terminal,
      `Skipped ${firstNames(
        group.map(({ skill }) => skill),
        20,
      )}. ${reason}`,
    ),
  );
  return sections(
    ...skills
      .filter(keptRewrite)
      .map(
        ({ skill, original, best }) =>
          `${terminal.paint("bold", printable(skill))}\n${wordDiff(terminal, original.description, best.description)}`,
      ),
    rows.length > 0 && table(terminal, ["Skill", "Verdict", "Held-out F1", "After"], rows),
    skips.join("\n"),
    check && takingsText(terminal, check.takings),
    ...searchComparisons(result).map(({ title, note, columns }) =>
      [terminal.paint("bold", title), scoreTable(terminal, columns, settings.runs), note]
        .filter(Boolean)
        .join("\n"),
    ),
  );
}
