// The result of `optimize` on skills that were rewritten together.

import type { OptimizeAllResult } from "../../core/schema/documents.js";
import type { SearchFinding } from "../../core/schema/search.js";
import { rewriteOf } from "../../core/scoring/rewrites.js";
import { buildGroupHeldOut } from "../model/content/group.js";
import { formatScoreCells, SCORE_HEADINGS } from "../model/format/scores.js";
import { NO_HELD_OUT, renderBrokenCases, renderSearchDescriptions, renderStopReason } from "./optimize.js";
import { renderTable } from "./tables.js";
import { joinSections, renderConclusion, renderParagraph, type Terminal } from "./terminal.js";

export function renderOptimizeGroup(
  terminal: Terminal,
  result: OptimizeAllResult,
  together: SearchFinding,
): string {
  const rewrites = result.skills
    .filter(rewriteOf)
    .map(
      (skill) => `${renderConclusion(terminal, skill.skill)}\n${renderSearchDescriptions(terminal, skill)}`,
    );
  return joinSections(
    ...rewrites,
    together.original.heldOut && renderHeldOut(terminal, result, together),
    (together.drafts || together.unproven || terminal.verbose) && renderBrokenCases(terminal, together),
    terminal.verbose && renderStopReason(terminal, together),
  );
}

function renderHeldOut(terminal: Terminal, result: OptimizeAllResult, together: SearchFinding): string {
  const heldOut = buildGroupHeldOut(result, together);
  if (!heldOut) return NO_HELD_OUT;
  const rows = heldOut.skills.flatMap(({ name, columns }) =>
    columns.map(({ title, score }) => [`${name}, ${title}`, ...formatScoreCells(score)]),
  );
  return [
    renderConclusion(terminal, heldOut.title),
    renderTable(terminal, ["Skill", ...SCORE_HEADINGS], rows),
    renderParagraph(terminal, heldOut.note),
  ].join("\n");
}
