// What is shown while a search goes on.
import type { Candidate } from "../core/documents.js";
import type { RunEvent } from "../core/events.js";
import { rate, shortScore } from "./scores.js";
import { printable, type Terminal, wrapped } from "./terminal.js";

const BORROWED = {
  counted: "guard the siblings, and count in these scores",
  guards: "guard the siblings, and count in no score",
};

export function eventText(
  terminal: Terminal,
  event: Extract<RunEvent, { type: "search" | "baseline" | "round" }>,
): string {
  if (event.type === "search")
    return terminal.paint("bold", printable(`Skill ${event.place} of ${event.of}: ${event.skill}`));
  const lines =
    event.type === "baseline"
      ? [
          terminal.paint("bold", "Original"),
          `  train       ${shortScore(event.train)}`,
          `  validation  ${shortScore(event.validation)}`,
          event.borrowed && `  borrowed    ${BORROWED[event.borrowed]}`,
        ]
      : [
          terminal.paint("bold", `Round ${event.round}`),
          ...event.candidates.map((candidate) => candidateText(terminal, candidate)),
          event.candidates.length === 0 && "  no candidates",
        ];
  return lines.filter(Boolean).join("\n");
}

function candidateText(terminal: Terminal, { description, kept, reason, train }: Candidate): string {
  const status = kept ? terminal.paint("green", "kept") : terminal.paint("yellow", "not kept");
  const onTrain = train ? ` [train F1 ${rate(train, "f1")}]` : "";
  return [
    wrapped(terminal, `${status}: ${printable(reason)}${onTrain}`, "  "),
    wrapped(terminal, terminal.paint("dim", printable(description)), "    "),
  ].join("\n");
}
