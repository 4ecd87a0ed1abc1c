// The rounds of a search, which --verbose shows while it runs and in its report.

import type { RunEvent } from "../../core/schema/events.js";
import type { Score } from "../../core/schema/scores.js";
import type { Candidate, SearchFinding } from "../../core/schema/search.js";
import { formatMetric } from "../model/format/scores.js";
import { escapeControls, joinSections, type Terminal, wrapText } from "./terminal.js";

export function renderEvent(
  terminal: Terminal,
  event: Extract<RunEvent, { type: "search" | "baseline" | "round" | "finalist" }>,
): string {
  if (event.type === "search")
    return terminal.paint("bold", escapeControls(`Skill ${event.place} of ${event.of}: ${event.skill}`));
  if (event.type === "finalist")
    return `${terminal.paint("bold", `Finalist ${event.place}`)}\n${renderCandidate(terminal, event.candidate, false)}`;
  if (event.type === "round")
    return renderRound(terminal, `Round ${event.round}`, event.candidates, event.trainOnly);
  const lines = [
    terminal.paint("bold", "Old description"),
    `  train       ${formatShortScore(event.train)}`,
    `  validation  ${formatShortScore(event.validation)}`,
    event.borrowedCounted !== null &&
      `  Requests of other skills ${event.borrowedCounted ? "count" : "do not count"} in these scores.`,
  ];
  return lines.filter(Boolean).join("\n");
}

export function renderSavedRounds(terminal: Terminal, { skill, rounds }: SearchFinding): string {
  return joinSections(
    ...rounds.map(({ candidates }, index) =>
      renderRound(terminal, `Round ${index + 1} of the search for ${skill}`, candidates, false),
    ),
  );
}

function renderRound(
  terminal: Terminal,
  title: string,
  candidates: readonly Candidate[],
  trainOnly: boolean,
): string {
  const lines = candidates.map((candidate) => renderCandidate(terminal, candidate, trainOnly));
  return [
    terminal.paint("bold", escapeControls(title)),
    ...(lines.length > 0 ? lines : ["  no candidates"]),
  ].join("\n");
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
    // A group's description has a line for each skill.
    ...description
      .split("\n")
      .map((line) => wrapText(terminal, terminal.paint("dim", escapeControls(line)), "    ")),
  ].join("\n");
}

function formatShortScore(score: Score | null): string {
  return score
    ? `F1 ${formatMetric(score, "f1")}, false-trigger rate ${formatMetric(score, "falseTriggerRate")}`
    : "not scored";
}
