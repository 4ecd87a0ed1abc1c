import { differenceOf } from "../core/difference.js";
import type { CompareResult, Difference } from "../core/documents.js";
import { changedCaseList, wordDiff } from "./changes.js";
import { beforeAndAfter } from "./comparisons.js";
import { labellerText, scoreTable, tally } from "./scores.js";
import { paragraph, sections, type Terminal } from "./terminal.js";
import { armName } from "./verdicts.js";

type Arm = CompareResult["arms"][number];

/** As many as fit in 80 columns. */
const COLUMNS_A_TABLE = 2;

export function compareText(terminal: Terminal, result: CompareResult): string {
  const { arms, leader, settings, against } = result;
  const [old, edited] = arms;
  if (against && old && edited) return editText(terminal, old, edited, settings.runs);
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
  return sections(
    `${terminal.paint("bold", "The edit")}\n${wordDiff(terminal, old.description, edited.description)}`,
    changedCaseList(terminal, "Cases that changed", old.cases, edited.cases),
    scoreTable(terminal, beforeAndAfter([[old.cases, edited.cases]]), runs),
    labellerText(terminal, [old.cases, edited.cases]),
    difference && tally(difference),
  );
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
