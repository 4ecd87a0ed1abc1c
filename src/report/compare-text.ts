import type { CompareResult, Difference } from "../core/documents.js";
import { changedCaseList } from "./changes.js";
import { labellerText, scoreTable, tally } from "./scores.js";
import { paragraph, sections, type Terminal } from "./terminal.js";

/** As many as fit in 80 columns. */
const COLUMNS_A_TABLE = 2;

export const armName = (index: number): string => `#${index + 1}`;

export function compareText(terminal: Terminal, result: CompareResult): string {
  const { arms, leader, settings } = result;
  const columns = arms.map(({ score }, index) => ({ title: armName(index), score }));
  const tables = Array.from({ length: Math.ceil(arms.length / COLUMNS_A_TABLE) }, (_, index) =>
    scoreTable(columns.slice(index * COLUMNS_A_TABLE, (index + 1) * COLUMNS_A_TABLE), settings.runs),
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
    terminal.paint("bold", paragraph(terminal, conclusion(result))),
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

function conclusion({ arms, leader, winner }: CompareResult): string {
  if (leader === null) return "No verdict: the run could not score enough cases; see the warnings.";
  if (winner !== null) return `Winner: ${armName(winner)}. The difference is beyond noise.`;
  return arms.some(({ leaderGain }) => leaderGain?.moreFalseTriggers)
    ? `No winner: ${armName(leader)} has the highest F1, but pays for it with false triggers.`
    : "No winner: the difference at the top is within noise. More cases might tell them apart.";
}
