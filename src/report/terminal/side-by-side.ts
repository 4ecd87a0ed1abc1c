import type { CaseResult, CompareResult, EvalResult, RunDocument } from "../../core/schema/documents.js";
import { findSameSkill } from "../../core/scoring/collection.js";
import { isScored, isWrong } from "../../core/scoring/outcomes.js";
import { formatProvider } from "../../util/text.js";
import { formatScoreCells, SCORE_HEADINGS } from "../model/format/scores.js";
import { formatArmName } from "../model/format/titles.js";
import { truncateQuery } from "./case-results.js";
import { renderArmDescriptions } from "./compare.js";
import { renderTable } from "./tables.js";
import {
  joinSections,
  renderConclusion,
  renderParagraph,
  renderTitledList,
  type Terminal,
} from "./terminal.js";

/** `runs` tried the same descriptions, each on another agent or model. */
export function renderSideBySide(terminal: Terminal, runs: readonly RunDocument[]): string {
  const evals = runs.filter((run) => run.kind === "eval");
  return evals.length > 0
    ? renderEvals(terminal, evals)
    : renderCompares(
        terminal,
        runs.filter((run) => run.kind === "compare"),
      );
}

function renderEvals(terminal: Terminal, runs: readonly EvalResult[]): string {
  const allSkills = runs[0]?.skills ?? [];
  const tables = allSkills.map((skill) =>
    renderTable(
      terminal,
      [skill.name, ...SCORE_HEADINGS],
      runs.map(({ agent, skills }) => [
        formatProvider(agent),
        ...formatScoreCells(findSameSkill(skill, skills)?.score ?? null),
      ]),
    ),
  );
  return joinSections(allSkills.length === 1 && renderWrongCases(terminal, runs), tables.join("\n"));
}

/** The cases of a single skill that any agent got wrong, each with those agents. */
function renderWrongCases(terminal: Terminal, runs: readonly EvalResult[]): string | null {
  const lines = (runs[0]?.skills[0]?.cases ?? []).flatMap(({ id, query, shouldTrigger }) => {
    const scored = runs.flatMap(({ agent, skills }) => {
      const result: CaseResult | undefined = skills[0]?.cases.find((other) => other.id === id);
      return result && isScored(result) ? { agent, wrong: isWrong(result) } : [];
    });
    const wrong = scored.filter((one) => one.wrong).map(({ agent }) => formatProvider(agent));
    if (wrong.length === 0) return [];
    const where = wrong.length === runs.length ? "every agent" : wrong.join(", ");
    return renderParagraph(
      terminal,
      `${truncateQuery(query)} (on ${where})`,
      `  ${(shouldTrigger ? "missed" : "fired").padEnd(7)}`,
    );
  });
  return renderTitledList(terminal, "Cases to look at", lines.sort());
}

function renderCompares(terminal: Terminal, runs: readonly CompareResult[]): string {
  const formatWinner = ({ leader, winner }: CompareResult): string =>
    leader === null ? "no verdict" : winner === null ? "no winner" : `${formatArmName(winner)} wins`;
  const tables = runs.map((run) => {
    const rows = run.arms.map(({ score }, index) => [formatArmName(index), ...formatScoreCells(score)]);
    const title = terminal.paint(
      "bold",
      renderParagraph(terminal, `${formatProvider(run.agent)}: ${formatWinner(run)}`),
    );
    return `${title}\n${renderTable(terminal, ["", ...SCORE_HEADINGS], rows)}`;
  });
  const [winner = null, ...others] = new Set(runs.map((run) => run.winner));
  const conclusion =
    winner !== null && others.length === 0
      ? `Winner on every agent: ${formatArmName(winner)}. Each difference is beyond noise.`
      : "No description wins on every agent.";
  return joinSections(
    renderArmDescriptions(terminal, runs[0]?.arms ?? []),
    tables.join("\n"),
    renderConclusion(terminal, conclusion),
  );
}
