import type { OptimizeAllResult } from "../../core/documents.js";
import { groupedBy } from "../../core/grouping.js";
import { keptRewrite } from "../../core/rewrites.js";
import { firstNames } from "../../core/text.js";
import { wordDiff } from "../changes.js";
import { buildOptimizeAllComparisons } from "../model/content/comparisons.js";
import { formatMetric } from "../model/format/scores.js";
import { paragraph, printable, sections, type Terminal } from "../terminal.js";
import { renderMisroutes } from "./case-results.js";
import { renderScoreTable } from "./scores.js";
import { renderTable } from "./tables.js";

export function renderOptimizeAll(terminal: Terminal, result: OptimizeAllResult): string {
  const { skills, skipped, check, settings } = result;
  const rows = skills.map((search) => [
    search.skill,
    search.verdict,
    formatMetric(search.original.heldOut, "f1"),
    keptRewrite(search) ? formatMetric(search.best.heldOut, "f1") : "",
  ]);
  const skippedLines = [...groupedBy(skipped, ({ reason }) => reason)].map(([reason, group]) =>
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
    rows.length > 0 && renderTable(terminal, ["Skill", "Verdict", "Held-out F1", "After"], rows),
    skippedLines.join("\n"),
    check && renderMisroutes(terminal, check.takings),
    ...buildOptimizeAllComparisons(result).map(({ title, note, columns }) =>
      [terminal.paint("bold", title), renderScoreTable(terminal, columns, settings.runs), note]
        .filter(Boolean)
        .join("\n"),
    ),
  );
}
