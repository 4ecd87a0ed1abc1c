// A report for a pull request or a job's summary.
import { isClear } from "../core/gates.js";
import { isBetweenSkills } from "../core/takings.js";
import { plural, shortened } from "../core/text.js";
import { changedWords } from "./changes.js";
import {
  type Comparison,
  LABELS,
  RATES_HEAD,
  rate,
  ratesRow,
  rateWithInterval,
  whatHappened,
} from "./scores.js";
import { printable, sections } from "./terminal.js";
import { lostTraceText } from "./traces.js";
import { gateTitle, headlineOf, type Verdict } from "./verdicts.js";
import { expectationText, needsALook, outcomeText } from "./view/case-rows.js";
import { type CaseRow, type Edit, REHEARSAL, type View } from "./view/view.js";

/** GitHub refuses a comment over 65,536 characters. This leaves room for a workflow's own lines. */
const MOST_BYTES = 60_000;
/** How many items each list may have. The most with which the report fits is taken. */
const ROOMS = [0, 3, 10, 20, 50, 100, 200];
const LONGEST = { cell: 300, description: 2000 };
const FOLDED_FROM = 12;
const MARKS: Record<Verdict["tone"], string> = { good: "✅ ", bad: "❌ ", unsure: "⚠️ ", plain: "" };
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

export function markdownReport(all: readonly View[]): string {
  // Whatever is cut, a failure is not.
  const views = all.toSorted((a, b) => Number(b.verdict.tone === "bad") - Number(a.verdict.tone === "bad"));
  for (let count = views.length; ; count = Math.floor(count / 2)) {
    const rest =
      count < views.length &&
      `${plural(views.length - count, "more run")} did not fit. The HTML report has them.`;
    let fitting: string | undefined;
    for (const room of ROOMS) {
      const report = sections(...views.slice(0, count).map((view) => viewText(view, room)), rest);
      if (Buffer.byteLength(report) > MOST_BYTES) break;
      fitting = report;
    }
    if (fitting) return fitting;
  }
}

/** Users' text, with nothing left that GitHub would take for markup, a link, a mention or an issue. */
function text(given: string, most = LONGEST.cell): string {
  return printable(shortened(given, most))
    .trim()
    .replace(/[\\`*_[\]~|$]|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi, "\\$&")
    .replace(/^[#+=-]|(?<=^\d+)[.)](?=\s|$)/, "\\$&")
    .replace(/[&<>]/g, (mark) => ENTITIES[mark] ?? mark)
    .replace(/@(?=\w)|(?:#|\bGH-)(?=\d)/gi, "$&&#8288;");
}

function viewText(view: View, room: number): string {
  const { title, verdict, run, facts, gates, edits, comparisons, skills, takings, columns, cases, warnings } =
    view;
  /** A titled list, cut to the room that there is. */
  const list = <T>(
    heading: string,
    items: readonly T[],
    draw: (shown: T[]) => string,
    folds = items.length >= FOLDED_FROM,
  ): string | null => {
    if (items.length === 0) return null;
    const left = items.length - room;
    const body = sections(
      room > 0 && draw(items.slice(0, room)),
      left > 0 && `${left} more are in the HTML report.`,
    );
    return folds
      ? `<details><summary>${heading} (${items.length})</summary>\n\n${body}\n\n</details>`
      : `### ${heading}\n\n${body}`;
  };
  const listedGates = gates.filter((gate) => gates.length < FOLDED_FROM || !isClear(gate));
  const hasBefore = skills.some(({ before }) => before);
  return sections(
    `## ${MARKS[verdict.tone]}${text(headlineOf(verdict))}`,
    `**${text(title)}**. ${text(verdict.meaning, LONGEST.description)}`,
    run?.rehearsal && `> ${REHEARSAL}`,
    list("Checks", listedGates, (shown) => shown.map((gate) => gateText(gate, room)).join("\n"), false),
    ...view.tables.map(({ title: heading, head, rows, note }, index) =>
      list(
        heading,
        rows,
        (shown) =>
          sections(
            table(
              head,
              shown.map(({ cells }) => cells),
            ),
            note && text(note),
          ),
        index > 0 && rows.length >= FOLDED_FROM,
      ),
    ),
    list("Descriptions", edits, (shown) => shown.map(editText).join("\n\n")),
    ...comparisons.map(comparisonText),
    list("Skills, worst first", skills, (shown) =>
      table(
        ["Skill", ...(hasBefore ? ["F1 before"] : []), ...RATES_HEAD],
        shown.map(({ name, before, score }) => [
          name,
          ...(hasBefore ? [rate(before, "f1")] : []),
          ...ratesRow(score),
        ]),
      ),
    ),
    list("Who took whose requests", takings.filter(isBetweenSkills), (shown) =>
      table(
        ["Taken by", "From", "Requests"],
        shown.map(({ taker, owner, requests }) => [taker, owner, String(requests)]),
      ),
    ),
    list("Cases to look at", cases.filter(needsALook), (shown) =>
      table(
        ["Query", "Expected", ...columns],
        shown.map((row) => caseCells(row, skills.length > 0)),
      ),
    ),
    list(
      "Warnings",
      warnings,
      (shown) => shown.map((warning) => `- ${text(warning, 600)}`).join("\n"),
      run !== null && warnings.length > 3,
    ),
    facts.map(([label, value]) => `${label}: ${text(value)}`).join(" · "),
  );
}

function gateText(gate: View["gates"][number], room: number): string {
  const most = Math.min(room, 20);
  const more = gate.cases.length > most ? [`and ${gate.cases.length - most} more`] : [];
  const queries = [...gate.cases.slice(0, most), ...more].map((query) => `\n  - ${text(query)}`);
  return `- **${gate.status}**: ${text(`${gateTitle(gate)}: ${gate.detail}.`)}${queries.join("")}`;
}

function editText({ title, before, after }: Edit): string {
  const words = changedWords(before, after).map(({ kind, text: part }) => {
    const tag = { same: null, added: "ins", removed: "del" }[kind];
    return tag ? `<${tag}>${text(part, LONGEST.description)}</${tag}>` : text(part, LONGEST.description);
  });
  return `**${text(title)}**\n\n> ${words.join(" ")}`;
}

function comparisonText({ title, note, columns }: Comparison): string {
  const rows = LABELS.map(([metric, label]) => [
    label,
    ...columns.map(({ score }) => rateWithInterval(score, metric)),
  ]);
  return sections(
    `### ${title}`,
    table(["95% intervals", ...columns.map((column) => column.title)], rows),
    note && text(note),
  );
}

function caseCells({ skill, result, results }: CaseRow, namesSkill: boolean): string[] {
  return [
    result.query,
    `${namesSkill ? `${skill}: ` : ""}${expectationText(result)}`,
    ...results.map((one) =>
      one
        ? [`${outcomeText(one)} (${whatHappened(one)})`, lostTraceText(one)].filter(Boolean).join(": ")
        : "not tried",
    ),
  ];
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.map((cell) => text(cell)).join(" | ")} |`;
  return [line(head), `|${" --- |".repeat(head.length)}`, ...rows.map(line)].join("\n");
}
