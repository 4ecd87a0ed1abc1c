// The plan and the result of `cases generate`, and the result of `cases add`.

import type { TriggerCase } from "../../core/cases/case.js";
import { SMALL_SUITE } from "../../core/cases/split.js";
import type { AddRequestFields, DraftingPlan, GenerateFields } from "../../core/schema/command-documents.js";
import { formatProvider, formatUsd, plural } from "../../util/text.js";
import { renderCaseLines } from "./cases-list.js";
import { LIST_SCALE, renderList } from "./screen.js";
import { joinSections, renderParagraph, type Terminal } from "./terminal.js";

export interface GeneratedCases extends Pick<GenerateFields, "proposer" | "cases" | "dropped" | "usage"> {
  /** Null if nothing was written. */
  file: string | null;
  /** All of the skill's cases, the new ones included. */
  all: readonly TriggerCase[];
}

export const READ_THEM = "Review them, since a wrong label steers the search wrongly.";

export function renderDraftingPlan(
  terminal: Terminal,
  { positives, negatives, proposer, billing, likelyCostUsd }: DraftingPlan,
): string {
  if (proposer.name === "local")
    return renderParagraph(
      terminal,
      `With no language model, up to ${negatives} of the siblings' positives become negatives.`,
    );
  const price = likelyCostUsd === null ? "an unknown price" : `roughly ${formatUsd(likelyCostUsd)}`;
  return renderParagraph(
    terminal,
    `Asking ${formatProvider(proposer)} for ${plural(positives, "positive")} and ${plural(negatives, "negative")}, at ${price}${billing ? `, billed to ${billing}` : ""}.`,
  );
}

export function renderGeneratedCases(terminal: Terminal, result: GeneratedCases): string {
  const sentences =
    result.proposer.name === "local" ? describeSiblingNegatives(result) : describeDraftedCases(result);
  return joinSections(
    ...sentences.map((text) => renderParagraph(terminal, text)),
    renderCaseLines(terminal, result.cases),
  );
}

export function renderAddedCases(
  terminal: Terminal,
  skills: readonly { skill: string; file: string | null; added: number; alreadyThere: number }[],
): string {
  const lines = skills.map(({ skill, file, added, alreadyThere }) =>
    file === null
      ? `${skill} has all of the run's drafts already.`
      : `Added ${plural(added, "model-labelled case")} of ${skill} to ${file}.${alreadyThere > 0 ? ` It had the other ${alreadyThere}.` : ""}`,
  );
  const advice = skills.some(({ added }) => added > 0)
    ? [`Each has "split": "train", since a later search must not take it for unseen. ${READ_THEM}`]
    : [];
  const render = (text: string): string => renderParagraph(terminal, text);
  return joinSections(
    renderList(terminal, lines, render, { noun: "skill", scale: LIST_SCALE.rows, least: 1 }).join("\n"),
    ...advice.map(render),
  );
}

export function renderAddedRequest(
  terminal: Terminal,
  { skill, shouldTrigger }: AddRequestFields,
  file: string | null,
): string {
  return renderParagraph(
    terminal,
    file === null
      ? `${skill} has this case already.`
      : `Added a case to ${file}: ${skill} should ${shouldTrigger ? "" : "not "}load for this request.`,
  );
}

function describeDraftedCases({ cases, file, dropped, usage }: GeneratedCases): string[] {
  const details = [
    plural(usage.proposerCalls, "call"),
    usage.costUsd && formatUsd(usage.costUsd),
    dropped.nearDuplicates && `${plural(dropped.nearDuplicates, "near-duplicate")} dropped`,
    dropped.unfit && `${dropped.unfit} dropped as unfit`,
    dropped.disputed && `${dropped.disputed} dropped after a second reading of the labels`,
  ]
    .filter(Boolean)
    .join(", ");
  if (file === null) return [`Nothing was written (${details}).`];
  return [`Added ${plural(cases.length, "model-labelled case")} to ${file} (${details}).`, READ_THEM];
}

/** Without a model, the only new cases are the siblings' positives. So this also says what the author must add. */
function describeSiblingNegatives({ cases, file, all }: GeneratedCases): string[] {
  const countMissing = (wanted: boolean): number =>
    Math.max(0, SMALL_SUITE / 2 - all.filter(({ shouldTrigger }) => shouldTrigger === wanted).length);
  const none = `No sibling has a new positive case to use as a negative, so ${file === null ? "nothing was written" : `${file} is empty`}.`;
  const noun = countMissing(true) > 0 ? "" : " requests";
  const toAdd = [
    countMissing(true) > 0 &&
      `${plural(countMissing(true), "request")} that should load the skill, worded as users would and not as the description does, each as {"query": "...", "should_trigger": true}`,
    `${countMissing(false) || "a few"}${noun} that share its words and need something else, with "should_trigger": false`,
  ];
  return [
    cases.length === 0
      ? none
      : `Added ${plural(cases.length, "negative")} to ${file}. Each is a positive of a sibling; remove any that this skill should serve too.`,
    `Now add ${toAdd.filter(Boolean).join("; and ")}.`,
  ];
}
