import type { CaseResult, Difference, Score } from "../core/documents.js";
import { isDefined, type Metric, scoresByLabeller } from "../core/metrics.js";
import { fixedAndBroken, plural, shortened } from "../core/text.js";
import { paragraph, type Terminal, table } from "./terminal.js";
import { lostTraceText } from "./traces.js";

/** Five differing cases give p = 0.0625 at best. */
const FEWEST_TO_TEST = 6;

export const HELD_OUT = {
  test: "test cases, which took no part in the search",
  validation: "validation cases, also used for selection",
};

export interface ScoreColumn {
  title: string;
  score: Score | null;
}

/** Scores to be read side by side. */
export interface Comparison {
  title: string;
  note: string | null;
  columns: ScoreColumn[];
}

export const LABELS: [Metric, string][] = [
  ["precision", "Precision"],
  ["recall", "Recall"],
  ["f1", "F1"],
  ["falseTriggerRate", "False-trigger rate"],
];

/** The value, or a dash where it is undefined. */
export function rate(score: Score | null, metric: Metric): string {
  return score && isDefined(score, metric) ? score[metric].toFixed(2) : "-";
}

export function rateWithInterval(
  score: Score | null,
  metric: Metric,
  level: "case" | "trial" = "case",
): string {
  const rates = level === "case" ? score : score?.trialLevel;
  if (!rates || !isDefined(rates, metric)) return "-";
  const [low, high] = rates.intervals[metric];
  return `${rates[metric].toFixed(2)} (${low.toFixed(2)}-${high.toFixed(2)})`;
}

export const RATES_HEAD = ["F1 (95%)", "Prec.", "Recall", "False"];

export function ratesRow(score: Score | null): string[] {
  return [
    rateWithInterval(score, "f1"),
    rate(score, "precision"),
    rate(score, "recall"),
    rate(score, "falseTriggerRate"),
  ];
}

/** One column a score. Trial-level rates are shown where a case had several trials. */
export function scoreTable(terminal: Terminal, columns: readonly ScoreColumn[], runs: number): string {
  const rows = (level: "case" | "trial", suffix: string): string[][] =>
    LABELS.map(([metric, label]) => [
      label + suffix,
      ...columns.map(({ score }) => rateWithInterval(score, metric, level)),
    ]);
  const unscored = columns.map(({ score }) => String(score?.counts.unscored ?? "all"));
  return table(
    terminal,
    ["95% intervals", ...columns.map(({ title }) => title)],
    [
      ...rows("case", ""),
      ...(runs > 1 ? rows("trial", ", by trial") : []),
      ...(unscored.some((count) => count !== "0") ? [["Unscored cases", ...unscored]] : []),
    ],
  );
}

export function shortScore(score: Score | null): string {
  return score
    ? `F1 ${rate(score, "f1")}, false-trigger rate ${rate(score, "falseTriggerRate")}`
    : "not scored";
}

/** How many of the cases a model labelled, and each column's F1 on the two kinds. Null if it labelled none. */
export function labellerText(
  terminal: Terminal,
  columns: readonly (readonly CaseResult[])[],
  joint = " to ",
): string | null {
  const [cases = []] = columns;
  const byModel = cases.filter(({ modelLabelled }) => modelLabelled).length;
  if (byModel === 0) return null;
  if (byModel === cases.length) return `All ${plural(byModel, "case")} are model-labelled.`;
  const f1 = (labeller: "author" | "model"): string =>
    columns.map((column) => rate(scoresByLabeller(column)?.[labeller] ?? null, "f1")).join(joint);
  return paragraph(
    terminal,
    `F1 is ${f1("model")} on the ${plural(byModel, "model-labelled case")}, and ${f1("author")} on the other ${cases.length - byModel}.`,
  );
}

export function tally({ fixed, broken, pValue, beyondNoise }: Difference): string {
  const counts = fixedAndBroken(fixed, broken);
  if (fixed + broken < FEWEST_TO_TEST) return `${counts}: too few to tell from noise on these cases alone.`;
  const chance = pValue < 0.001 ? "< 0.001" : `= ${pValue.toFixed(3)}`;
  return `${counts}, p ${chance}: ${beyondNoise ? "beyond" : "within"} noise.`;
}

export function caseLine(terminal: Terminal, label: string, result: CaseResult, note: string): string {
  const [lead, trace] = [`  ${label} `, lostTraceText(result)];
  const line = paragraph(terminal, `${shortened(result.query, 200)} (${note})`, lead);
  return trace ? `${line}\n${paragraph(terminal, trace, " ".repeat(lead.length + 2))}` : line;
}

export function whatHappened({ fired, runs, outcome, loadedInstead, expectedSkill }: CaseResult): string {
  if (outcome === "unscored") return `${plural(runs, "trial")} scored`;
  const notes = [
    runs > 1 ? `fired ${fired} of ${runs}` : fired > 0 && "fired",
    outcome === "misroute" && `went to ${loadedInstead}`,
    outcome === "miss" && "nothing loaded",
    outcome !== "correct" && expectedSkill && `expected ${expectedSkill}`,
  ];
  return notes.filter(Boolean).join("; ") || "did not fire";
}
