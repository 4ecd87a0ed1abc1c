import { differenceOf } from "../core/difference.js";
import type { CompareResult, Difference, SkillScore } from "../core/documents.js";
import { changedCases } from "../core/outcomes.js";
import { changedCaseList, wordDiff } from "./changes.js";
import { beforeAndAfter } from "./comparisons.js";
import { labellerText, rate, scoreTable, tally } from "./scores.js";
import { paragraph, sections, type Terminal, table } from "./terminal.js";
import { armName } from "./verdicts.js";

type Arm = CompareResult["arms"][number];

/** As many as fit in 80 columns. */
const COLUMNS_A_TABLE = 2;

export function compareText(terminal: Terminal, result: CompareResult): string {
  const { arms, leader, settings, against } = result;
  const [old, edited] = arms;
  if (against && old && edited)
    return sections(editText(terminal, old, edited, settings.runs), affectedText(terminal, against.affected));
  const columns = arms.map(({ score }, index) => ({ title: armName(index), score }));
  const tables = Array.from({ length: Math.ceil(arms.length / COLUMNS_A_TABLE) }, (_, index) =>
    scoreTable(
      terminal,
      columns.slice(index * COLUMNS_A_TABLE, (index + 1) * COLUMNS_A_TABLE),
      settings.runs,
    ),
  );
  const gains = arms.flatMap(({ cases, leaderGain }, index) =>
    leader === null || !leaderGain
      ? []
      : {
          changes: changedCaseList(
            terminal,
            `From ${armName(index)} to ${armName(leader)}`,
            cases,
            arms[leader]?.cases ?? [],
          ),
          summary: paragraph(
            terminal,
            `${armName(leader)} against ${armName(index)}: ${gainText(leaderGain)}`,
          ),
        },
  );
  return sections(
    armsText(terminal, arms),
    ...gains.map(({ changes }) => changes),
    tables.join("\n"),
    labellerText(
      terminal,
      arms.map(({ cases }) => cases),
      " / ",
    ),
    gains.map(({ summary }) => summary).join("\n"),
  );
}

function editText(terminal: Terminal, old: Arm, edited: Arm, runs: number): string {
  const difference = differenceOf(old.cases, edited.cases);
  const title =
    old.description && edited.description && old.description !== edited.description
      ? "The edit"
      : "The description";
  const columns =
    old.cases.length > 0
      ? beforeAndAfter([[old.cases, edited.cases]])
      : [{ title: "Now", score: edited.score }];
  return sections(
    `${terminal.paint("bold", title)}\n${wordDiff(terminal, old.description, edited.description)}`,
    changedCaseList(terminal, "Cases that changed", old.cases, edited.cases),
    edited.cases.length > 0 && scoreTable(terminal, columns, runs),
    labellerText(
      terminal,
      [old.cases, edited.cases].filter(({ length }) => length > 0),
    ),
    difference && tally(difference),
  );
}

/** Only the siblings for which a case changed. */
function affectedText(terminal: Terminal, skills: readonly SkillScore[]): string | null {
  const rows = skills.flatMap(({ name, before, score, cases }) => {
    const { fixed, broken } = changedCases(before?.cases ?? [], cases);
    const row = [
      name,
      rate(before?.score ?? null, "f1"),
      rate(score, "f1"),
      `${fixed.length}`,
      `${broken.length}`,
    ];
    return fixed.length + broken.length > 0 ? [row] : [];
  });
  return rows.length > 0
    ? table(terminal, ["Sibling", "F1 before", "F1 after", "Fixed", "Broken"], rows)
    : null;
}

export function armsText(terminal: Terminal, arms: CompareResult["arms"]): string {
  return arms
    .map(({ description }, index) => paragraph(terminal, description, `${armName(index)}  `))
    .join("\n");
}

function gainText(gain: Difference): string {
  const cost = gain.moreFalseTriggers ? " It also has clearly more false triggers." : "";
  return `F1 +${gain.f1.toFixed(2)}, ${tally(gain)}${cost}`;
}
