import type { SkillVisibility } from "../../core/skills/listing.js";
import { formatProvider, plural } from "../../util/text.js";
import { escapeControls, joinSections, renderParagraph, type Terminal } from "./terminal.js";

/** What `doctor` found out about one agent. */
export interface AgentHealth {
  name: string;
  model: string | null;
  version: string | null;
  billing: string | null;
  problems: string[];
  skills: SkillVisibility[];
}

export function renderDoctor(
  terminal: Terminal,
  results: readonly AgentHealth[],
  notInstalled: readonly string[],
): string {
  const problems = results.flatMap((result) => result.problems).length;
  return joinSections(
    ...results.map((result) => renderProvider(terminal, result)),
    notInstalled.length > 0 &&
      renderParagraph(terminal, `Skipped, since they are not on the PATH: ${notInstalled.join(", ")}.`),
    terminal.paint(
      "bold",
      problems > 0 ? `${plural(problems, "problem")}.` : "No problem found. No model was asked.",
    ),
  );
}

function renderProvider(terminal: Terminal, result: AgentHealth): string {
  const renderRow = (label: string, text: string | null): string[] =>
    text ? [renderParagraph(terminal, text, `  ${label.padEnd(11)}`)] : [];
  // Several skills may be hidden for one reason, such as a full listing. That reason is given once.
  const untoldCauses = new Set(result.skills.flatMap(({ cause }) => cause ?? []));
  return [
    terminal.paint("bold", escapeControls(formatProvider(result))),
    ...renderRow("version", result.version),
    ...renderRow("billed to", result.billing),
    ...result.skills.flatMap(({ name, visibility, listedAs, text, cause, copies }) => [
      ...renderRow(visibility.replace("-", " "), text ? `${listedAs}: ${text}` : (listedAs ?? name)),
      ...renderRow("", cause && untoldCauses.delete(cause) ? cause : null).map((line) =>
        terminal.paint("yellow", line),
      ),
      ...copies.flatMap((copy) => renderRow("", `Another copy is listed: ${copy}`)),
    ]),
    ...result.problems
      .flatMap((problem) => renderRow("problem", problem))
      .map((line) => terminal.paint("red", line)),
  ].join("\n");
}
