// The plan and the result of `cases generate`.

import type { TriggerCase } from "../core/cases.js";
import type { Counts } from "../core/drafts.js";
import type { Provider } from "../core/ports.js";
import { SMALL_SUITE } from "../core/split.js";
import { dollars, plural, providerText } from "../core/text.js";
import { type ListedCase, renderCaseLines } from "./cases-text.js";
import { paragraph, sections, type Terminal } from "./terminal.js";

export interface DraftingPlan extends Counts {
  proposer: Provider;
  billing: string | null;
  likelyCostUsd: number | null;
}

export interface Generated {
  proposer: Provider;
  cases: readonly ListedCase[];
  dropped: { nearDuplicates: number; unfit: number };
  usage: { proposerCalls: number; costUsd: number | null };
  /** Null if nothing was written. */
  file: string | null;
  /** All of the skill's cases, the new ones included. */
  all: readonly TriggerCase[];
}

export function draftingPlanText(
  terminal: Terminal,
  { positives, negatives, proposer, billing, likelyCostUsd }: DraftingPlan,
): string {
  if (proposer.name === "local")
    return paragraph(
      terminal,
      `With no language model, up to ${negatives} of the siblings' positives become negatives.`,
    );
  const price = likelyCostUsd === null ? "an unknown price" : `roughly ${dollars(likelyCostUsd)}`;
  return paragraph(
    terminal,
    `Asking ${providerText(proposer)} for ${plural(positives, "positive")} and ${plural(negatives, "negative")}, at ${price}${billing ? `, billed to ${billing}` : ""}.`,
  );
}

export function generatedText(terminal: Terminal, result: Generated): string {
  const sentences =
    result.proposer.name === "local" ? describeSiblingNegatives(result) : describeDraftedCases(result);
  return sections(
    renderCaseLines(terminal, result.cases),
    ...sentences.map((text) => paragraph(terminal, text)),
  );
}

function describeDraftedCases({ cases, file, dropped, usage }: Generated): string[] {
  const details = [
    plural(usage.proposerCalls, "call"),
    usage.costUsd && dollars(usage.costUsd),
    dropped.nearDuplicates && `${plural(dropped.nearDuplicates, "near-duplicate")} dropped`,
    dropped.unfit && `${dropped.unfit} dropped as unfit`,
  ]
    .filter(Boolean)
    .join(", ");
  if (file === null) return [`Nothing was written (${details}).`];
  return [
    `Added ${plural(cases.length, "model-labelled case")} to ${file} (${details}).`,
    'Read them, since a wrong label steers the search wrongly. Remove "labelled_by" from each that you vouch for.',
  ];
}

/** Without a model, the only new cases are the siblings' positives. So this also says what the author must add. */
function describeSiblingNegatives({ cases, file, all }: Generated): string[] {
  const countMissing = (wanted: boolean): number =>
    Math.max(0, SMALL_SUITE / 2 - all.filter(({ shouldTrigger }) => shouldTrigger === wanted).length);
  const none = `No sibling has a new positive to lend, so ${file === null ? "nothing was written" : `${file} is empty`}.`;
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
