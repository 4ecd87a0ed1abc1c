import type { Sighting } from "../core/listing.js";
import { plural, providerText } from "../core/text.js";
import { paragraph, printable, sections, type Terminal } from "./terminal.js";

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
  checkups: readonly Checkup[],
  notInstalled: readonly string[],
): string {
  const problems = checkups.flatMap((checkup) => checkup.problems).length;
  return sections(
    ...checkups.map((checkup) => checkupText(terminal, checkup)),
    notInstalled.length > 0 &&
      paragraph(terminal, `Skipped, since they are not on the PATH: ${notInstalled.join(", ")}.`),
    terminal.paint(
      "bold",
      problems > 0 ? `${plural(problems, "problem")}.` : "No problem found. No model was asked.",
    ),
  );
}

function checkupText(terminal: Terminal, checkup: Checkup): string {
  const row = (label: string, text: string | null): string[] =>
    text ? [paragraph(terminal, text, `  ${label.padEnd(11)}`)] : [];
  // Skills that share a cause, as over a budget, have it told once.
  const causes = new Set(checkup.skills.flatMap(({ cause }) => cause ?? []));
  return [
    terminal.paint("bold", printable(providerText(checkup))),
    ...row("version", checkup.version),
    ...row("billed to", checkup.billing),
    ...checkup.skills.flatMap(({ name, visibility, listedAs, text, cause, copies }) => [
      ...row(visibility.replace("-", " "), text ? `${listedAs}: ${text}` : (listedAs ?? name)),
      ...row("", cause && causes.delete(cause) ? cause : null).map((line) => terminal.paint("yellow", line)),
      ...copies.flatMap((copy) => row("", `Another copy is listed: ${copy}`)),
    ]),
    ...checkup.problems
      .flatMap((problem) => row("problem", problem))
      .map((line) => terminal.paint("red", line)),
  ].join("\n");
}
