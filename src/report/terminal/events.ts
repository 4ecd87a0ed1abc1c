// What is shown while a search runs.

import type { Candidate, Score } from "../../core/schema/documents.js";
import type { RunEvent } from "../../core/schema/events.js";
import { formatMetric } from "../model/format/scores.js";
import { escapeControls, type Terminal, wrapText } from "./terminal.js";

export function renderEvent(
  terminal: Terminal,
  event: Extract<RunEvent, { type: "search" | "baseline" | "round" | "finalist" }>,
): string {
  if (event.type === "search")
    return terminal.paint("bold", escapeControls(`Skill ${event.place} of ${event.of}: ${event.skill}`));
  if (event.type === "finalist")
    return `${terminal.paint("bold", `Finalist ${event.place}`)}\n${renderCandidate(terminal, event.candidate, false)}`;
  const lines =
    event.type === "baseline"
      ? [
          terminal.paint("bold", "Original"),
          `  train       ${formatShortScore(event.train)}`,
          event.validation && `  validation  ${formatShortScore(event.validation)}`,
          event.borrowedCounted !== null &&
            `  borrowed    guard the siblings, and count in ${event.borrowedCounted ? "these scores" : "no score"}`,
        ]
      : [
          terminal.paint("bold", `Round ${event.round}`),
          ...event.candidates.map((candidate) => renderCandidate(terminal, candidate, event.trainOnly)),
          event.candidates.length === 0 && "  no candidates",
        ];
  return lines.filter(Boolean).join("\n");
}

function renderCandidate(
  terminal: Terminal,
  { description, kept, reason, train }: Candidate,
  trainOnly: boolean,
): string {
  const status = kept ? terminal.paint("green", "kept") : terminal.paint("yellow", "not kept");
  const onTrain = train ? ` [train F1 ${formatMetric(train, "f1")}]` : "";
  return [
    wrapText(terminal, `${trainOnly ? "" : `${status}: `}${escapeControls(reason)}${onTrain}`, "  "),
    wrapText(terminal, terminal.paint("dim", escapeControls(description)), "    "),
  ].join("\n");
}

function formatShortScore(score: Score | null): string {
  return score
    ? `F1 ${formatMetric(score, "f1")}, false-trigger rate ${formatMetric(score, "falseTriggerRate")}`
    : "not scored";
}
