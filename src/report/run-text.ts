// A run's result for the terminal.
import type { Gate, RunDocument } from "../core/documents.js";
import { isUndecided } from "../core/evidence.js";
import { hasFailed, isClear } from "../core/gates.js";
import { firstNames, plural, providerText, shortened } from "../core/text.js";
import { wholeChanges } from "../core/whole-change.js";
import { compareText } from "./compare-text.js";
import { evalText } from "./eval-text.js";
import { optimizeAllText } from "./optimize-all-text.js";
import { optimizeText } from "./optimize-text.js";
import { sideBySideText } from "./side-by-side.js";
import { paragraph, printable, sections, type Terminal, table } from "./terminal.js";
import { gateTitle, NO_EDIT, verdictOf, wholeChangeVerdict } from "./verdicts.js";

const CASES_A_GATE = 20;

export function runText(terminal: Terminal, document: RunDocument): string {
  const { headline, meaning } = verdictOf(document);
  const isBare = document.kind === "eval" && document.gates.length === 0;
  const lead = document.kind === "compare" && !document.against ? "" : "Verdict: ";
  return sections(
    bodyOf(terminal, document),
    gatesText(terminal, document.gates),
    !isBare && terminal.paint("bold", paragraph(terminal, `${lead}${headline}. ${meaning}`)),
  );
}

/** Runs of one task on several agents stand side by side. Any others follow each other. */
export function runsText(terminal: Terminal, runs: readonly RunDocument[]): string {
  const [first, ...others] = runs;
  if (!first) return paragraph(terminal, `${NO_EDIT.headline}. ${NO_EDIT.meaning}`);
  const titled = (run: RunDocument, text: string | null): string | null =>
    text &&
    `${terminal.paint("bold", printable(`${"skill" in run ? run.skill : run.kind} on ${providerText(run.agent)}`))}\n${text}`;
  if (others.length === 0) return runText(terminal, first);
  if (new Set(runs.map(taskOf)).size > 1)
    return sections(...runs.map((run) => titled(run, runText(terminal, run))), summaryText(terminal, runs));
  return sections(
    sideBySideText(terminal, runs),
    ...runs.map((run) => titled(run, gatesText(terminal, run.gates))),
  );
}

/** The last run's verdict must not pass for that of them all. */
function summaryText(terminal: Terminal, runs: readonly RunDocument[]): string {
  const nameOf = (run: RunDocument): string => ("skill" in run ? run.skill : run.kind);
  const list = (what: string, some: readonly RunDocument[]): string[] =>
    some.length > 0 ? [`${what}: ${firstNames([...new Set(some.map(nameOf))], 10)}.`] : [];
  const whole = wholeChanges(runs);
  const faults = [
    ...list(
      "Failed",
      runs.filter(({ gates }) => gates.some(hasFailed)),
    ),
    ...list(
      "No result",
      runs.filter(({ status, gates }) => status !== "complete" || gates.some(isUndecided)),
    ),
    ...whole.map(wholeChangeVerdict).flatMap(({ tone, meaning }) => (tone === "plain" ? [] : meaning)),
  ];
  return sections(
    ...whole.map(
      ({ run, gates }) =>
        `${terminal.paint("bold", printable(`The whole change on ${providerText(run.agent)}`))}\n${gatesText(terminal, gates)}`,
    ),
    table(
      terminal,
      ["Run of", "On", "Verdict"],
      runs.map((run) => [nameOf(run), run.agent.name, verdictOf(run).headline]),
    ),
    terminal.paint(
      "bold",
      paragraph(terminal, `${plural(runs.length, "run")}. ${faults.join(" ") || "No check failed."}`),
    ),
  );
}

function taskOf(run: RunDocument): string {
  if (run.kind === "eval")
    return JSON.stringify(run.skills.map(({ name, description }) => name + description).sort());
  return run.kind === "compare" && !run.against
    ? JSON.stringify([run.skill, run.arms.map((arm) => arm.description)])
    : run.id;
}

function bodyOf(terminal: Terminal, document: RunDocument): string {
  if (document.kind === "eval") return evalText(terminal, document);
  if (document.kind === "compare") return compareText(terminal, document);
  return document.all ? optimizeAllText(terminal, document) : optimizeText(terminal, document);
}

/** Those that passed are only counted, unless they are few. */
function gatesText(terminal: Terminal, gates: readonly Gate[]): string | null {
  const listed = gates.length > 4 ? gates.filter((gate) => !isClear(gate)) : gates;
  const lines = listed.flatMap((gate) => {
    const line = paragraph(terminal, `${gateTitle(gate)}: ${gate.detail}.`, `  ${gate.status.padEnd(8)}`);
    const more = gate.cases.length - CASES_A_GATE;
    return [
      hasFailed(gate) ? terminal.paint("red", line) : line,
      ...gate.cases
        .slice(0, CASES_A_GATE)
        .map((query) => paragraph(terminal, shortened(query, 200), "          - ")),
      ...(more > 0 ? [`          and ${plural(more, "more case")}`] : []),
    ];
  });
  if (listed.length < gates.length)
    lines.push(
      `  ${plural(gates.length - listed.length, `${listed.length > 0 ? "other " : ""}check`)} passed.`,
    );
  return gates.length > 0 ? [terminal.paint("bold", "Checks"), ...lines].join("\n") : null;
}
