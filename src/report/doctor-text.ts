import type { Sighting } from "../core/listing.js";
import { plural, providerText } from "../core/text.js";
import { paragraph, printable, sections, type Terminal } from "./terminal.js";

/** What `doctor` found out about one agent. */
export interface Checkup {
  name: string;
  model: string | null;
  version: string | null;
  billing: string | null;
  problems: string[];
  skills: Sighting[];
}

export function doctorText(
  terminal: Terminal,
  results: readonly Checkup[],
  notInstalled: readonly string[],
): string {
  const problems = results.flatMap((result) => result.problems).length;
  return sections(
    ...results.map((result) => renderProvider(terminal, result)),
    notInstalled.length > 0 &&
      paragraph(terminal, `Skipped, since they are not on the PATH: ${notInstalled.join(", ")}.`),
    terminal.paint(
      "bold",
      problems > 0 ? `${plural(problems, "problem")}.` : "No problem found. No model was asked.",
    ),
  );
}

function renderProvider(terminal: Terminal, result: Checkup): string {
  const renderRow = (label: string, text: string | null): string[] =>
    text ? [paragraph(terminal, text, `  ${label.padEnd(11)}`)] : [];
  // Several skills may be hidden for one reason, such as a full listing. That reason is given once.
  const untoldCauses = new Set(result.skills.flatMap(({ cause }) => cause ?? []));
  return [
    terminal.paint("bold", printable(providerText(result))),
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
