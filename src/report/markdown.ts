// A report in GitHub's Markdown, for a comment on a pull request or a job's summary.

import { passedWithoutLosses } from "../core/gates/gates.js";
import type { Gate } from "../core/schema/documents.js";
import { isBetweenSkills } from "../core/scoring/misroutes.js";
import { plural, truncate } from "../util/text.js";
import { needsAttention } from "./model/content/case-rows.js";
import { formatExpectation, formatOutcomeWithTrials } from "./model/format/cases.js";
import { formatGateTitle } from "./model/format/gates.js";
import {
  formatMetric,
  formatMetricWithInterval,
  formatScoreCells,
  METRIC_LABELS,
  SCORE_HEADINGS,
} from "./model/format/scores.js";
import { formatHeadline } from "./model/format/titles.js";
import { formatFailureTrace } from "./model/format/traces.js";
import {
  type CaseRow,
  type DescriptionDiff,
  PREVIEW_NOTICE,
  type ResultTable,
  type RunReport,
  type ScoreComparison,
  type Tone,
} from "./model/report.js";
import { diffWords } from "./model/word-diff.js";
import { escapeControls, joinSections } from "./text.js";

/** GitHub refuses a comment over 65,536 characters. This leaves room for a workflow's own lines. */
const MAX_BYTES = 60_000;
/** Limits on the items of each list. The highest with which the report fits is used. */
const ITEM_LIMITS = [0, 3, 10, 20, 50, 100, 200];
const MAX_LENGTH = { cell: 300, warning: 600, description: 2000 };
const MAX_GATE_CASES = 20;
/** A list of this many items or more is collapsed. */
const LONG_LIST = 12;
const TONE_ICONS: Record<Tone, string> = { good: "✅ ", bad: "❌ ", unsure: "⚠️ ", plain: "" };
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** To fit the size limit it shortens the lists, and if that is not enough, leaves out runs. */
export function renderMarkdown(reports: readonly RunReport[]): string {
  // Failed runs come first, so that they are the last to be left out.
  const sorted = reports.toSorted(
    (a, b) => Number(b.verdict.tone === "bad") - Number(a.verdict.tone === "bad"),
  );
  for (let count = sorted.length; ; count = Math.floor(count / 2)) {
    const omitted =
      count < sorted.length &&
      `${plural(sorted.length - count, "more run")} did not fit. The HTML report has them.`;
    let longestThatFits: string | undefined;
    for (const maxItems of ITEM_LIMITS) {
      const text = joinSections(
        ...sorted.slice(0, count).map((one) => renderSections(one, maxItems)),
        omitted,
      );
      if (Buffer.byteLength(text) > MAX_BYTES) break;
      longestThatFits = text;
    }
    if (longestThatFits) return longestThatFits;
  }
}

function renderSections(report: RunReport, maxItems: number): string {
  const { title, verdict, run, gates, skills, warnings } = report;
  /** A list under a heading, cut to `maxItems`. */
  const renderList = <T>(
    heading: string,
    items: readonly T[],
    renderItems: (shown: T[]) => string,
    isCollapsed = items.length >= LONG_LIST,
  ): string | null => {
    if (items.length === 0) return null;
    const omitted = items.length - maxItems;
    const body = joinSections(
      maxItems > 0 && renderItems(items.slice(0, maxItems)),
      omitted > 0 && `${omitted} more are in the HTML report.`,
    );
    return isCollapsed
      ? `<details><summary>${heading} (${items.length})</summary>\n\n${body}\n\n</details>`
      : `### ${heading}\n\n${body}`;
  };
  const listedGates = gates.filter((gate) => gates.length < LONG_LIST || !passedWithoutLosses(gate));
  const hasBefore = skills.some(({ before }) => before);
  return joinSections(
    `## ${TONE_ICONS[verdict.tone]}${escapeMarkdown(formatHeadline(verdict))}`,
    `**${escapeMarkdown(title)}**. ${escapeMarkdown(verdict.meaning, MAX_LENGTH.description)}`,
    run?.rehearsal && `> ${PREVIEW_NOTICE}`,
    renderList(
      "Checks",
      listedGates,
      (shown) => shown.map((gate) => renderGate(gate, maxItems)).join("\n"),
      false,
    ),
    ...report.tables.map((table, index) =>
      renderList(
        table.title,
        table.rows,
        (rows) => renderResults({ ...table, rows }),
        index > 0 && table.rows.length >= LONG_LIST,
      ),
    ),
    renderList("Descriptions", report.descriptions, (shown) => shown.map(renderDescription).join("\n\n")),
    ...report.comparisons.map(renderComparison),
    renderList("Skills, worst first", skills, (shown) =>
      renderPipeTable(
        ["Skill", ...(hasBefore ? ["F1 before"] : []), ...SCORE_HEADINGS],
        shown.map(({ name, before, score }) => [
          name,
          ...(hasBefore ? [formatMetric(before, "f1")] : []),
          ...formatScoreCells(score),
        ]),
      ),
    ),
    renderList("Who took whose requests", report.misroutes.filter(isBetweenSkills), (shown) =>
      renderPipeTable(
        ["Taken by", "From", "Requests"],
        shown.map(({ taker, owner, requests }) => [taker, owner, String(requests)]),
      ),
    ),
    renderList("Cases to look at", report.cases.filter(needsAttention), (shown) =>
      renderPipeTable(
        ["Query", "Expected", ...report.caseColumns],
        shown.map((row) => formatCaseCells(row, skills.length > 0)),
      ),
    ),
    renderList(
      "Warnings",
      warnings,
      (shown) => shown.map((warning) => `- ${escapeMarkdown(warning, MAX_LENGTH.warning)}`).join("\n"),
      run !== null && warnings.length > 3,
    ),
    report.metadata.map(([label, value]) => `${label}: ${escapeMarkdown(value)}`).join(" · "),
  );
}

function renderGate(gate: Gate, maxItems: number): string {
  const limit = Math.min(maxItems, MAX_GATE_CASES);
  const more = gate.cases.length > limit ? [`and ${gate.cases.length - limit} more`] : [];
  const queries = [...gate.cases.slice(0, limit), ...more].map((query) => `\n  - ${escapeMarkdown(query)}`);
  return `- **${gate.status}**: ${escapeMarkdown(`${formatGateTitle(gate)}: ${gate.detail}.`)}${queries.join("")}`;
}

function renderResults({ head, rows, note }: ResultTable): string {
  const cells = rows.map((row) => row.cells);
  return joinSections(renderPipeTable(head, cells), note && escapeMarkdown(note));
}

function renderDescription({ title, before, after }: DescriptionDiff): string {
  const parts = diffWords(before, after).map(({ kind, text }) => {
    const tag = { same: null, added: "ins", removed: "del" }[kind];
    const escaped = escapeMarkdown(text, MAX_LENGTH.description);
    return tag ? `<${tag}>${escaped}</${tag}>` : escaped;
  });
  return `**${escapeMarkdown(title)}**\n\n> ${parts.join(" ")}`;
}

function renderComparison({ title, note, columns }: ScoreComparison): string {
  const rows = METRIC_LABELS.map(([metric, label]) => [
    label,
    ...columns.map(({ score }) => formatMetricWithInterval(score, metric)),
  ]);
  return joinSections(
    `### ${title}`,
    renderPipeTable(["95% intervals", ...columns.map((column) => column.title)], rows),
    note && escapeMarkdown(note),
  );
}

function formatCaseCells({ skill, result, results }: CaseRow, showSkill: boolean): string[] {
  return [
    result.query,
    `${showSkill ? `${skill}: ` : ""}${formatExpectation(result)}`,
    ...results.map((one) =>
      one ? [formatOutcomeWithTrials(one), formatFailureTrace(one)].filter(Boolean).join(": ") : "not tried",
    ),
  ];
}

function renderPipeTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const renderRow = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => escapeMarkdown(cell)).join(" | ")} |`;
  return [renderRow(head), `|${" --- |".repeat(head.length)}`, ...rows.map(renderRow)].join("\n");
}

/** Truncates a user's text, and escapes all that GitHub would take for markup, a link, a mention or an issue. */
function escapeMarkdown(text: string, maxLength = MAX_LENGTH.cell): string {
  return escapeControls(truncate(text, maxLength))
    .trim()
    .replace(/[\\`*_[\]~|$]|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi, "\\$&")
    .replace(/^[#+=-]|(?<=^\d+)[.)](?=\s|$)/, "\\$&")
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? character)
    .replace(/@(?=\w)|(?:#|\bGH-)(?=\d)/gi, "$&&#8288;");
}
