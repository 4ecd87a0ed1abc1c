import { counterpartOf } from "../core/collection.js";
import type { CaseResult, CompareResult, EvalResult, RunDocument } from "../core/documents.js";
import { isScored, isWrong } from "../core/outcomes.js";
import { providerText, shortened } from "../core/text.js";
import { armsText } from "./compare-text.js";
import { RATES_HEAD, ratesRow } from "./scores.js";
import { paragraph, sections, type Terminal, table } from "./terminal.js";
import { armName } from "./verdicts.js";

/** `runs` did the same task, each on another agent or model. */
export function sideBySideText(terminal: Terminal, runs: readonly RunDocument[]): string {
  const evals = runs.filter((run) => run.kind === "eval");
  return evals.length > 0
    ? evalsText(terminal, evals)
    : comparesText(
        terminal,
        runs.filter((run) => run.kind === "compare"),
      );
}

function evalsText(terminal: Terminal, runs: readonly EvalResult[]): string {
  const all = runs[0]?.skills ?? [];
  const tables = all.map((skill) =>
    table(
      terminal,
      [skill.name, ...RATES_HEAD],
      runs.map(({ agent, skills }) => [
        providerText(agent),
        ...ratesRow(counterpartOf(skill, skills)?.score ?? null),
      ]),
    ),
  );
  return sections(all.length === 1 && disagreements(terminal, runs), tables.join("\n"));
}

function disagreements(terminal: Terminal, runs: readonly EvalResult[]): string | null {
  const lines = (runs[0]?.skills[0]?.cases ?? []).flatMap(({ id, query, shouldTrigger }) => {
    const scored = runs.flatMap(({ agent, skills }) => {
      const result: CaseResult | undefined = skills[0]?.cases.find((other) => other.id === id);
      return result && isScored(result) ? { agent, wrong: isWrong(result) } : [];
    });
    const wrong = scored.filter((one) => one.wrong).map(({ agent }) => providerText(agent));
    if (wrong.length === 0) return [];
    const where = wrong.length === runs.length ? "every agent" : wrong.join(", ");
    return paragraph(
      terminal,
      `${shortened(query, 200)} (on ${where})`,
      `  ${(shouldTrigger ? "missed" : "fired").padEnd(7)}`,
    );
  });
  return lines.length > 0 ? [terminal.paint("bold", "Cases to look at"), ...lines.sort()].join("\n") : null;
}

function comparesText(terminal: Terminal, runs: readonly CompareResult[]): string {
  const verdict = ({ leader, winner }: CompareResult): string =>
    leader === null ? "no verdict" : winner === null ? "no winner" : `${armName(winner)} wins`;
  const tables = runs.map((run) => {
    const rows = run.arms.map(({ score }, index) => [armName(index), ...ratesRow(score)]);
    const title = terminal.paint("bold", paragraph(terminal, `${providerText(run.agent)}: ${verdict(run)}`));
    return `${title}\n${table(terminal, ["", ...RATES_HEAD], rows)}`;
  });
  const [winner = null, ...others] = new Set(runs.map((run) => run.winner));
  const conclusion =
    winner !== null && others.length === 0
      ? `Winner on every agent: ${armName(winner)}. Each difference is beyond noise.`
      : "No description wins on every agent.";
  return sections(
    armsText(terminal, runs[0]?.arms ?? []),
    tables.join("\n"),
    terminal.paint("bold", paragraph(terminal, conclusion)),
  );
}
