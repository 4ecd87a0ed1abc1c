import type { AgentHealth, SkillHealth } from "../../core/schema/command-documents.js";
import { firstNames, formatProvider, plural, truncate } from "../../util/text.js";
import { cutList, renderList } from "./screen.js";
import { escapeControls, joinSections, renderParagraph, type Terminal } from "./terminal.js";

const MAX_TEXT_LENGTH = 200;

export function renderDoctor(
  terminal: Terminal,
  results: readonly AgentHealth[],
  notInstalled: readonly string[],
): string {
  return joinSections(
    terminal.paint("bold", renderParagraph(terminal, summarize(results))),
    ...results.map((result) => renderProvider(terminal, result)),
    notInstalled.length > 0 &&
      renderParagraph(terminal, `Skipped, since they are not on the PATH: ${notInstalled.join(", ")}.`),
  );
}

function summarize(results: readonly AgentHealth[]): string {
  const problems = results.flatMap((result) => result.problems).length;
  const unseen = results.flatMap(({ name, skills }) => {
    const names = skills.flatMap((skill) =>
      ["hidden", "name-only"].includes(skill.visibility) ? skill.name : [],
    );
    const verb = skills.some(({ installed }) => installed !== false) ? "does" : "would";
    return names.length > 0
      ? `On ${name}, the model ${verb} not see the description of ${firstNames(names, 3)}.`
      : [];
  });
  const verdict = problems > 0 ? `${plural(problems, "problem")}.` : "No problem found.";
  return [verdict, ...unseen, ...(problems > 0 ? [] : ["No model was asked."])].join(" ");
}

/** Skills that are not shown whole come first. */
function renderProvider(terminal: Terminal, result: AgentHealth): string {
  const renderRow = (label: string, text: string | null): string[] =>
    text ? [renderParagraph(terminal, text, `  ${label.padEnd(11)}`)] : [];
  // Several skills may be hidden for one reason, such as a full listing. That reason is given once.
  const untoldCauses = new Set(result.skills.flatMap(({ cause }) => cause ?? []));
  const rank = ({ visibility, copies, advice }: SkillHealth): number =>
    visibility !== "shown" ? 0 : copies.length > 0 ? 1 : advice.length > 0 ? 2 : 3;
  const sorted = result.skills.toSorted((a, b) => rank(a) - rank(b));
  const { shown, more } = cutList(terminal, sorted, { noun: "skill", least: 1 });
  // The text that an agent lists for one skill is the answer, and for many it is too much.
  const shorten = (text: string): string =>
    terminal.verbose || sorted.length === 1 ? text : truncate(text, MAX_TEXT_LENGTH);
  return [
    terminal.paint("bold", escapeControls(formatProvider(result))),
    ...renderRow("version", result.version),
    ...renderRow("billed to", result.billing),
    ...renderList(
      terminal,
      result.problems,
      (problem) =>
        terminal.paint(
          "red",
          renderRow("problem", terminal.verbose ? problem : shortenNames(problem)).join(""),
        ),
      { noun: "problem", least: 2 },
    ),
    ...renderRow("note", describeNotInstalled(result.skills)),
    ...shown.flatMap(({ name, visibility, listedAs, text, cause, copies, advice }) => [
      ...renderRow(visibility.replace("-", " "), text ? `${listedAs}: ${shorten(text)}` : (listedAs ?? name)),
      ...renderRow("", cause && untoldCauses.delete(cause) ? cause : null).map((line) =>
        terminal.paint("yellow", line),
      ),
      ...copies.flatMap((copy) => renderRow("", `Another copy is listed: ${copy}`)),
      ...advice.flatMap((one) => renderRow("  advice", one)),
    ]),
    ...more,
  ].join("\n");
}

/** A problem may end with the names of a whole collection. */
function shortenNames(problem: string): string {
  return problem.replace(/(?<=: )(?:[^\s,]+, ){5,}[^\s,]+(?=\.$)/, (names) =>
    firstNames(names.split(", "), 5),
  );
}

function describeNotInstalled(skills: readonly SkillHealth[]): string | null {
  const names = skills.flatMap(({ name, installed }) => (installed === false ? name : []));
  if (names.length === 0) return null;
  const which = names.length === skills.length && names.length > 1 ? "These skills" : firstNames(names, 3);
  return names.length === 1
    ? `${which} is not installed, so the agent cannot load it yet. That is no fault. Below is how it would be listed once installed.`
    : `${which} are not installed, so the agent cannot load them yet. That is no fault. Below is how they would be listed once installed.`;
}
