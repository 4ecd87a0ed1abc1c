import type { OptimizeAllResult } from "../../core/schema/documents.js";
import { hasKeptRewrite } from "../../core/scoring/rewrites.js";
import { groupBy } from "../../util/group-by.js";
import { firstNames } from "../../util/text.js";
import { buildOptimizeAllComparisons } from "../model/content/comparisons.js";
import { formatMetric } from "../model/format/scores.js";
import { renderMisroutes } from "./case-results.js";
import { renderDraftedSearch } from "./optimize.js";
import { renderScoreTable } from "./scores.js";
import { renderTable } from "./tables.js";
import { escapeControls, joinSections, renderParagraph, type Terminal } from "./terminal.js";
import { renderWordDiff } from "./word-diff.js";

export function renderOptimizeAll(terminal: Terminal, result: OptimizeAllResult): string {
  const { skills, skipped, check, settings } = result;
  const rows = skills.map((search) => [
    search.skill,
    search.evidence ? `${search.verdict} (${search.evidence})` : search.verdict,
    formatMetric(search.original.heldOut, "f1"),
    hasKeptRewrite(search) ? formatMetric(search.best.heldOut, "f1") : "",
  ]);
  const skippedLines = [...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) =>
    renderParagraph(
      terminal,
      `Skipped ${firstNames(
        group.map(({ skill }) => skill),
        20,
      )}. ${reason}`,
    ),
  );
  return joinSections(
    ...skills
      .filter(hasKeptRewrite)
      .map((search) =>
        joinSections(
          `${terminal.paint("bold", escapeControls(search.skill))}\n${renderWordDiff(terminal, search.original.description, search.best.description)}`,
          search.drafts && renderDraftedSearch(terminal, search),
        ),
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
