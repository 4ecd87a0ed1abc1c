// The questions and the result of `cases review`.

import { PROGRAM_TITLES } from "../../core/provider-names.js";
import type { ReviewCase, ReviewFields } from "../../core/schema/case-review.js";
import { firstNames, plural } from "../../util/text.js";
import { truncateQuery } from "./case-results.js";
import { LIST_SCALE, renderList } from "./screen.js";
import { joinSections, renderConclusion, renderParagraph, type Terminal } from "./terminal.js";

type Reviewed = ReviewFields["reviewed"][number];

/** The request is shown whole, since all of it will go into a file that others may read. */
export function renderQuestion(
  terminal: Terminal,
  waiting: ReviewCase,
  place: number,
  total: number,
): string {
  const { query, shouldTrigger, imported } = waiting;
  const key = (letter: string, meaning: string): string =>
    renderParagraph(terminal, meaning, "     ").replace(/^ {3}/, `  ${terminal.paint("bold", letter)}`);
  const others = ["e edit", "d drop", imported && "o other skill", "s skip", "u undo", "q quit"];
  return [
    terminal.paint("dim", renderParagraph(terminal, `${place} of ${total}. ${describeSource(waiting)}`)),
    "",
    terminal.paint("bold", renderParagraph(terminal, query, "  ")),
    "",
    key("a", `accept: ${formatLabel(waiting)}`),
    key("f", `flip: ${formatLabel({ ...waiting, shouldTrigger: !shouldTrigger, expectedSkill: null })}`),
    renderParagraph(terminal, others.filter(Boolean).join(", "), "  "),
  ].join("\n");
}

export function renderDecision(terminal: Terminal, reviewed: Reviewed): string {
  const isDropped = reviewed.action === "drop";
  const text = isDropped ? "Dropped." : `Saved: ${formatLabel(reviewed)}.`;
  return terminal.paint(isDropped ? "yellow" : "green", renderParagraph(terminal, text, "  "));
}

/** `files` are the case files that changed. With `listsWaiting`, the cases that are left are shown with their ids. */
export function renderReview(
  terminal: Terminal,
  { reviewed, waiting }: ReviewFields,
  files: readonly string[],
  listsWaiting: boolean,
): string {
  const count = (action: Reviewed["action"]): number =>
    reviewed.filter((one) => one.action === action).length;
  const summary = [
    reviewed.length > 0 &&
      `${count("accept")} accepted, ${count("flip")} flipped and ${count("drop")} dropped.`,
    files.length > 0 && `Changed ${firstNames(files, 3)}.`,
    waiting.length > 0
      ? `${plural(waiting.length, "case")} ${waiting.length === 1 ? "waits" : "wait"} for review.`
      : "No drafted or imported case waits for review.",
  ];
  const lines = renderList(
    terminal,
    listsWaiting ? waiting : [],
    (one) =>
      renderParagraph(
        terminal,
        `${truncateQuery(terminal, one.query)} (${describeSource(one)} Accepting it says that ${formatLabel(one)}.)`,
        `  ${one.id}  `,
      ),
    { noun: "case", scale: LIST_SCALE.rows, least: 1 },
  );
  return joinSections(renderConclusion(terminal, summary.filter(Boolean).join(" ")), lines.join("\n"));
}

function describeSource({ imported }: ReviewCase): string {
  if (!imported) return "A model drafted this.";
  const { from, seen, skill } = imported;
  const what = {
    invoked: `you called ${skill} yourself`,
    loaded: `the model loaded ${skill}`,
    none: "none of the skills here loaded",
  };
  return `In ${PROGRAM_TITLES[from]}, ${what[seen]}.`;
}

function formatLabel({ skill, shouldTrigger, expectedSkill }: ReviewCase): string {
  return `${skill} should ${shouldTrigger ? "" : "not "}load${expectedSkill ? `, and ${expectedSkill} should` : ""}`;
}
