import type { CaseResult, EvalResult, SkillScore } from "../../core/schema/documents.js";
import { labelOf } from "../../core/scoring/collection.js";
import { firstNames } from "../../util/text.js";
import { summarizeTrials } from "../model/format/cases.js";
import { formatScoreCells, SCORE_HEADINGS } from "../model/format/scores.js";
import { renderCaseResult, renderMisroutes } from "./case-results.js";
import { renderScoresByLabeller, renderScoreTable } from "./scores.js";
import { renderTable } from "./tables.js";
import { joinSections, renderParagraph, renderTitledList, type Terminal } from "./terminal.js";

export function renderEval(terminal: Terminal, result: EvalResult): string {
  const { skills, overall, takings: misroutes, settings } = result;
  const [only] = skills;
  const caveat = renderCaveat(terminal, result);
  if (only && skills.length === 1) return joinSections(renderSkill(terminal, only, settings.runs), caveat);
  const rows = skills.map((skill) => [labelOf(skill, skills), ...formatScoreCells(skill.score)]);
  return joinSections(
    renderTable(
      terminal,
      ["Skill, worst first", ...SCORE_HEADINGS],
      [...rows, [`All ${skills.length} together`, ...formatScoreCells(overall)]],
    ),
    renderMisroutes(terminal, misroutes),
    renderScoresByLabeller(terminal, [skills.flatMap(({ cases }) => cases)]),
    caveat,
  );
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
  const { name, score, outcomes, cases, before } = skill;
  const columns = [...(before ? [{ title: "Baseline", score: before.score }] : []), { title: name, score }];
  const formatLabel = ({ outcome }: CaseResult): string =>
    outcome === "correct" ? "flaky" : outcome.replace("_", " ");
  const lines = cases
    .filter(({ outcome, flaky }) => outcome !== "correct" || flaky)
    .sort((a, b) => formatLabel(a).localeCompare(formatLabel(b), "en"))
    .map((result) =>
      renderCaseResult(terminal, formatLabel(result).padEnd(14), result, summarizeTrials(result)),
    );
  const counts = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome.replace("_", " ")}`);
  return joinSections(
    score && renderTitledList(terminal, "Cases to look at", lines),
    score ? renderScoreTable(terminal, columns, trialsPerCase) : "No score: no case could be scored.",
    renderParagraph(terminal, `${counts.join(", ")}; ${cases.filter(({ flaky }) => flaky).length} flaky.`),
    renderScoresByLabeller(terminal, [cases]),
  );
}
