import type { CaseResult, EvalResult } from "../core/documents.js";
import { caseLine, labellerText, RATES_HEAD, ratesRow, scoreTable, whatHappened } from "./scores.js";
import { paragraph, sections, type Terminal, table } from "./terminal.js";

export function evalText(terminal: Terminal, { skills, settings }: EvalResult): string {
  const [only] = skills;
  if (!only || skills.length > 1) {
    const rows = skills
      .toSorted((a, b) => (a.score?.f1 ?? -1) - (b.score?.f1 ?? -1))
      .map(({ name, score }) => [name, ...ratesRow(score)]);
    return sections(
      table(["Skill, worst first", ...RATES_HEAD], rows),
      labellerText(terminal, [skills.flatMap(({ cases }) => cases)]),
      'For one skill\'s cases, add "--skill NAME".',
    );
  }

  const { name, score, outcomes, cases } = only;
  const labelOf = ({ outcome }: CaseResult): string =>
    outcome === "correct" ? "flaky" : outcome.replace("_", " ");
  const lines = cases
    .filter(({ outcome, flaky }) => outcome !== "correct" || flaky)
    .sort((a, b) => labelOf(a).localeCompare(labelOf(b), "en"))
    .map((result) => caseLine(terminal, labelOf(result).padEnd(14), result, whatHappened(result)));
  const counts = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome.replace("_", " ")}`);
  return sections(
    score && lines.length > 0 && [terminal.paint("bold", "Cases to look at"), ...lines].join("\n"),
    score ? scoreTable([{ title: name, score }], settings.runs) : "No score: no case could be scored.",
    paragraph(terminal, `${counts.join(", ")}; ${cases.filter(({ flaky }) => flaky).length} flaky.`),
    labellerText(terminal, [cases]),
  );
}
