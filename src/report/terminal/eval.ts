import type { EvalResult } from "../../core/schema/documents.js";
import type { CaseResult, SkillScore } from "../../core/schema/scores.js";
import { labelOf } from "../../core/scoring/collection.js";
import { isRight, isWrong } from "../../core/scoring/outcomes.js";
import { firstNames } from "../../util/text.js";
import { formatFlakyCount, formatOutcome, summarizeTrials } from "../model/format/cases.js";
import { formatScoreCells, SCORE_HEADINGS } from "../model/format/scores.js";
import { formatMove, formatSinceLast, movedSkillsOf } from "../model/format/since-last.js";
import { renderCaseResult, renderMisroutes, truncateQuery } from "./case-results.js";
import { renderScoresByLabeller, renderScoreTable } from "./scores.js";
import { cutList, LIST_SCALE, renderList } from "./screen.js";
import { renderTable } from "./tables.js";
import {
  escapeControls,
  joinSections,
  renderConclusion,
  renderParagraph,
  renderTitledList,
  type Terminal,
} from "./terminal.js";

export function renderEval(terminal: Terminal, result: EvalResult): string {
  const { skills, overall, takings: misroutes, settings } = result;
  const [only] = skills;
  const [caveat, moves] = [renderCaveat(terminal, result), renderSinceLast(terminal, result)];
  if (only && skills.length === 1)
    return joinSections(renderSkill(terminal, only, settings.runs), moves, caveat);
  const { shown, more } = cutList(terminal, skills, { noun: "skill", scale: LIST_SCALE.rows, least: 1 });
  const rows = shown.map((skill) => [labelOf(skill, skills), ...formatScoreCells(skill.score)]);
  const table = renderTable(
    terminal,
    ["Skill, worst first", ...SCORE_HEADINGS],
    [...rows, [`All ${skills.length} together`, ...formatScoreCells(overall)]],
  );
  return joinSections(
    [table, ...more].join("\n"),
    moves,
    // Where there are gates, they are the answer and need the room.
    (terminal.verbose || result.gates.length === 0) && renderMisroutes(terminal, misroutes),
    ...(terminal.verbose
      ? skills.map((skill) =>
          renderCasesToLookAt(terminal, `Cases of ${labelOf(skill, skills)} to look at`, skill),
        )
      : []),
    renderScoresByLabeller(terminal, [skills.flatMap(({ cases }) => cases)]),
    caveat,
  );
}

export function renderSinceLast(terminal: Terminal, result: EvalResult): string | null {
  const summary = formatSinceLast(result);
  if (!summary) return null;
  const moved = movedSkillsOf(result);
  const skills = renderList(terminal, moved, (skill) => renderParagraph(terminal, formatMove(skill), "  "), {
    noun: "skill",
    scale: LIST_SCALE.paragraphs,
  });
  const broken = renderList(
    terminal,
    moved.flatMap((skill) => skill.broken),
    (query) => renderParagraph(terminal, truncateQuery(terminal, query), "  now wrong  "),
    { noun: "broken case", scale: LIST_SCALE.paragraphs },
  );
  return [renderConclusion(terminal, summary), ...skills, ...broken].join("\n");
}

/** Why the scores say less than they seem to, if they do. */
function renderCaveat(terminal: Terminal, { skills, shard }: EvalResult): string | null {
  if (shard)
    return renderParagraph(
      terminal,
      `This is shard ${shard.index} of ${shard.count}: a part of the cases, on which no gate is judged.`,
    );
  const withoutNegatives = skills
    .filter(({ cases }) => cases.every(({ shouldTrigger }) => shouldTrigger))
    .map(({ name }) => name);
  if (withoutNegatives.length === 0) return null;
  return renderParagraph(
    terminal,
    `With no negative case, precision says nothing for ${firstNames(withoutNegatives, 5)}.`,
  );
}

function renderSkill(terminal: Terminal, skill: SkillScore, trialsPerCase: number): string {
  const { name, score, cases, before } = skill;
  if (!score) return "No score: no case could be scored.";
  const columns = [...(before ? [{ title: "Baseline", score: before.score }] : []), { title: name, score }];
  const scores = [
    renderScoreTable(terminal, columns, trialsPerCase),
    renderScoresByLabeller(terminal, [cases]),
    formatFlakyCount(cases),
  ];
  return joinSections(
    scores.filter(Boolean).join("\n"),
    renderCasesToLookAt(terminal, "Cases to look at", skill),
  );
}

/** The skill's own mistakes come first, then unscored cases, and last the siblings' mistakes and flaky cases. */
function renderCasesToLookAt(terminal: Terminal, title: string, { cases }: SkillScore): string | null {
  const rank = (result: CaseResult): number => (isWrong(result) ? 0 : isRight(result) ? 2 : 1);
  const formatLabel = (result: CaseResult): string =>
    result.outcome === "correct" ? "flaky" : formatOutcome(result);
  const lines = renderList(
    terminal,
    cases
      .filter(({ outcome, flaky }) => outcome !== "correct" || flaky)
      .sort((a, b) => rank(a) - rank(b) || formatLabel(a).localeCompare(formatLabel(b), "en")),
    (result) => renderCaseResult(terminal, formatLabel(result).padEnd(13), result, summarizeTrials(result)),
    { noun: "case" },
  );
  return renderTitledList(terminal, escapeControls(title), lines);
}
