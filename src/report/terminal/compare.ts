import type { CompareResult, Difference, SkillScore } from "../../core/schema/documents.js";
import { changedCases } from "../../core/scoring/outcomes.js";
import { differenceOf } from "../../core/stats/permutation-test.js";
import { buildBeforeAfterColumns } from "../model/content/comparisons.js";
import { formatDrafts } from "../model/format/drafts.js";
import { formatDifference, formatMetric } from "../model/format/scores.js";
import { formatArmName } from "../model/format/titles.js";
import { renderChangedCases } from "./case-results.js";
import { renderScoresByLabeller, renderScoreTable } from "./scores.js";
import { renderTable } from "./tables.js";
import { joinSections, renderParagraph, type Terminal } from "./terminal.js";
import { renderWordDiff } from "./word-diff.js";

type ComparedDescription = CompareResult["arms"][number];

/** As many scores as fit side by side in 80 characters. */
const COLUMNS_PER_TABLE = 2;

export function renderCompare(terminal: Terminal, result: CompareResult): string {
  const { arms, leader, settings, against } = result;
  const [before, after] = arms;
  if (against && before && after)
    return joinSections(
      renderEdit(terminal, before, after, settings.runs),
      renderAffectedSiblings(terminal, against.affected),
    );
  const columns = arms.map(({ score }, index) => ({ title: formatArmName(index), score }));
  const tables = Array.from({ length: Math.ceil(arms.length / COLUMNS_PER_TABLE) }, (_, index) =>
    renderScoreTable(
      terminal,
      columns.slice(index * COLUMNS_PER_TABLE, (index + 1) * COLUMNS_PER_TABLE),
      settings.runs,
    ),
  );
  const gains = arms.flatMap(({ cases, leaderGain }, index) =>
    leader === null || !leaderGain
      ? []
      : {
          changes: renderChangedCases(
            terminal,
            `From ${formatArmName(index)} to ${formatArmName(leader)}`,
            cases,
            arms[leader]?.cases ?? [],
          ),
          summary: renderParagraph(
            terminal,
            `${formatArmName(leader)} against ${formatArmName(index)}: ${formatGain(leaderGain)}`,
          ),
        },
  );
  return joinSections(
    renderArmDescriptions(terminal, arms),
    ...gains.map(({ changes }) => changes),
    tables.join("\n"),
    renderScoresByLabeller(
      terminal,
      arms.map(({ cases }) => cases),
      " / ",
    ),
    result.drafts && renderParagraph(terminal, formatDrafts(result.drafts)),
    gains.map(({ summary }) => summary).join("\n"),
  );
}

function renderEdit(
  terminal: Terminal,
  before: ComparedDescription,
  after: ComparedDescription,
  trialsPerCase: number,
): string {
  const difference = differenceOf(before.cases, after.cases);
  const title =
    before.description && after.description && before.description !== after.description
      ? "The edit"
      : "The description";
  const columns =
    before.cases.length > 0
      ? buildBeforeAfterColumns([[before.cases, after.cases]])
      : [{ title: "Now", score: after.score }];
  return joinSections(
    `${terminal.paint("bold", title)}\n${renderWordDiff(terminal, before.description, after.description)}`,
    renderChangedCases(terminal, "Cases that changed", before.cases, after.cases),
    after.cases.length > 0 && renderScoreTable(terminal, columns, trialsPerCase),
    renderScoresByLabeller(
      terminal,
      [before.cases, after.cases].filter(({ length }) => length > 0),
    ),
    difference && formatDifference(difference),
  );
}

/** Only the siblings for which a case changed. */
function renderAffectedSiblings(terminal: Terminal, skills: readonly SkillScore[]): string | null {
  const rows = skills.flatMap(({ name, before, score, cases }) => {
    const { fixed, broken } = changedCases(before?.cases ?? [], cases);
    const row = [
      name,
      formatMetric(before?.score ?? null, "f1"),
      formatMetric(score, "f1"),
      `${fixed.length}`,
      `${broken.length}`,
    ];
    return fixed.length + broken.length > 0 ? [row] : [];
  });
  return rows.length > 0
    ? renderTable(terminal, ["Sibling", "F1 before", "F1 after", "Fixed", "Broken"], rows)
    : null;
}

export function renderArmDescriptions(terminal: Terminal, arms: CompareResult["arms"]): string {
  return arms
    .map(({ description }, index) => renderParagraph(terminal, description, `${formatArmName(index)}  `))
    .join("\n");
}

function formatGain(gain: Difference): string {
  const caveat = gain.moreFalseTriggers ? " It also has clearly more false triggers." : "";
  return `F1 +${gain.f1.toFixed(2)}, ${formatDifference(gain)}${caveat}`;
}
