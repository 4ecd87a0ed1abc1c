// A report in GitHub's Markdown, for a comment on a pull request or a job's summary.

import { passedWithoutLosses } from "../core/gates/gates.js";
import type { Gate } from "../core/schema/documents.js";
import type { SearchFinding } from "../core/schema/search.js";
import { isBetweenSkills } from "../core/scoring/misroutes.js";
import { plural, truncate } from "../util/text.js";
import { needsAttention } from "./model/content/case-rows.js";
import { formatExpectation, formatOutcomeWithTrials } from "./model/format/cases.js";
import { formatGateTitle } from "./model/format/gates.js";
import { PREVIEW_NOTICE } from "./model/format/preview.js";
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
  type DescriptionSet,
  type NextCommand,
  type ResultTable,
  ROUNDS_NOTE,
  type RunReport,
  type ScoreComparison,
  type Tone,
  WHERE_TO_APPLY,
} from "./model/report.js";
import { escapeControls, joinSections } from "./text.js";

/** GitHub refuses a comment over 65,536 characters. This leaves room for a workflow's own lines. */
const MAX_BYTES = 60_000;
/** Limits on the items of each list. The highest with which the report fits is used. */
const ITEM_LIMITS = [0, 3, 10, 20, 50, 100, 200];
const MAX_LENGTH = { cell: 300, warning: 600, verdict: 2000, description: 5000 };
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
  const { title, verdict, run, gates, descriptions, skills, warnings } = report;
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
  const checks = renderList(
    "Checks",
    listedGates,
    (shown) => shown.map((gate) => renderGate(gate, maxItems)).join("\n"),
    false,
  );
  const checksNeedAttention = !gates.every(passedWithoutLosses);
  const scores = report.comparisons.map(renderComparison);
  return joinSections(
    `## ${TONE_ICONS[verdict.tone]}${escapeMarkdown(formatHeadline(verdict))}`,
    `**${escapeMarkdown(title)}**. ${escapeMarkdown(verdict.meaning, MAX_LENGTH.verdict)}`,
    run?.rehearsal && `> ${PREVIEW_NOTICE}`,
    checksNeedAttention && checks,
    ...report.tables.map((table, index) =>
      renderList(
        table.title,
        table.rows,
        (rows) => renderResults({ ...table, rows }),
        index > 0 && table.rows.length >= LONG_LIST,
      ),
    ),
    renderList(descriptions.length > 1 ? "Descriptions" : "Description", descriptions, (shown) =>
      joinSections(
        ...shown.map((set) => renderDescriptions(set, descriptions.length > 1 || skills.length > 0)),
      ),
    ),
    ...scores.slice(0, report.keyComparisonCount),
    renderApplyCommands(report.applyCommands),
    !checksNeedAttention && checks,
    ...scores.slice(report.keyComparisonCount),
    renderList("Skills, worst first", skills, (shown) =>
      renderPipeTable(
        ["Skill", ...(hasBefore ? ["Old F1"] : []), ...SCORE_HEADINGS],
        shown.map(({ name, before, score }) => [
          name,
          ...(hasBefore ? [formatMetric(before, "f1")] : []),
          ...formatScoreCells(score),
        ]),
      ),
    ),
    renderList("Who took whose requests", report.misroutes.filter(isBetweenSkills), (shown) =>
      joinSections(
        `Counted with ${escapeMarkdown(report.countedWith)}.`,
        renderPipeTable(
          ["Meant for", "Loaded", "Requests"],
          shown.map(({ taker, owner, requests }) => [owner, taker, String(requests)]),
        ),
      ),
    ),
    renderList("Cases to look at", report.cases.filter(needsAttention), (shown) =>
      joinSections(
        ...report.caseNotes.map((note) => escapeMarkdown(note, MAX_LENGTH.warning)),
        renderPipeTable(
          ["Request", "Expected", ...report.caseColumns],
          shown.map((row) => formatCaseCells(row, skills.length > 0)),
        ),
      ),
    ),
    renderList(
      "Candidates of each round",
      report.searches.flatMap((search) => listCandidateRows(search, report.searches.length > 1)),
      (shown) => joinSections(ROUNDS_NOTE, renderPipeTable(["Round", "Candidate", "Result"], shown)),
      true,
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

function renderDescriptions({ skill, texts }: DescriptionSet, showSkill: boolean): string {
  return joinSections(
    showSkill && `#### ${escapeMarkdown(skill)}`,
    ...texts.map(
      ({ label, text }) => `**${escapeMarkdown(label)}**\n\n> ${text ? renderCode(text) : "(none)"}`,
    ),
  );
}

function renderApplyCommands(commands: readonly NextCommand[]): string {
  return joinSections(
    ...commands.map(
      ({ purpose, command }) => `${escapeMarkdown(purpose)}:\n\n\`\`\`sh\n${escapeControls(command)}\n\`\`\``,
    ),
    commands.length > 0 && WHERE_TO_APPLY,
  );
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

function formatCaseCells({ skill, groups, result, results }: CaseRow, showSkill: boolean): string[] {
  return [
    result.query,
    `${showSkill ? `${skill}: ` : ""}${formatExpectation(result)}${groups.length > 0 ? ` (${groups.join(", ")})` : ""}`,
    ...results.map((one) =>
      one ? [formatOutcomeWithTrials(one), formatFailureTrace(one)].filter(Boolean).join(": ") : "not tried",
    ),
  ];
}

function listCandidateRows({ skill, rounds }: SearchFinding, showSkill: boolean): string[][] {
  return rounds.flatMap(({ candidates }, index) =>
    candidates.map(({ description, kept, reason }) => [
      `${showSkill ? `${skill}: ` : ""}${index + 1}`,
      description,
      `${kept ? "kept" : "not kept"}: ${reason}`,
    ]),
  );
}

function renderPipeTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const renderRow = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => escapeMarkdown(cell)).join(" | ")} |`;
  return [renderRow(head), `|${" --- |".repeat(head.length)}`, ...rows.map(renderRow)].join("\n");
}

/** A code span keeps every character, where an escape would be copied along with the text. It wraps, unlike a block. */
function renderCode(text: string): string {
  const code = escapeControls(truncate(text, MAX_LENGTH.description));
  const fence = "`".repeat(1 + Math.max(0, ...(code.match(/`+/g) ?? []).map(({ length }) => length)));
  const padding = fence.length > 1 ? " " : "";
  return `${fence}${padding}${code}${padding}${fence}`;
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
