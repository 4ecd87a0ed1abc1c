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
  const absent = namesNotInstalled(results.flatMap(({ skills }) => skills));
  return [
    problems > 0 ? `${plural(problems, "problem")}.` : "No problem found.",
    ...unseen,
    problems === 0 && unseen.length > 0 && "That seems to be on purpose.",
    absent.length > 0 &&
      `${firstNames(absent, 3)} ${absent.length > 1 ? "are" : "is"} not installed, and so cannot load yet.`,
    problems === 0 && "No model was asked.",
  ]
    .filter(Boolean)
    .join(" ");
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
    ...renderRow("note", describeNotInstalled(result)),
    ...shown.flatMap(({ name, visibility, listedAs, text, cause, copies, advice }) => [
      ...renderRow(visibility.replace("-", " "), text ? `${listedAs}: ${shorten(text)}` : (listedAs ?? name)),
      ...renderRow("", cause && untoldCauses.delete(cause) ? cause : null).map((line) =>
        terminal.paint("yellow", line),
      ),
      ...copies.flatMap((copy) => renderRow("", describeCopy(copy, cause))),
      ...advice.flatMap((one) => renderRow("  advice", one)),
    ]),
    ...more,
  ].join("\n");
}

/** A problem may end with the names of a whole collection. */
function shortenNames(problem: string): string {
  return problem.replace(/(?<= )(?:[^\s,]+, ){5,}[^\s,]+(?=\.$)/, (names) =>
    firstNames(names.split(", "), 5),
  );
}

/** The cause may name the copy and the cure already. */
function describeCopy(copy: string, cause: string | null): string | null {
  if (cause === null)
    return `Another copy is listed: ${copy}. Remove one of the two, or give it another name and description.`;
  return cause.includes(copy.slice(copy.indexOf("(") + 1, -1)) ? null : `Another copy is listed: ${copy}`;
}

function namesNotInstalled(skills: readonly SkillHealth[]): string[] {
  return [...new Set(skills.flatMap(({ name, installed }) => (installed === false ? name : [])))];
}

function describeNotInstalled({ skills, installFolder }: AgentHealth): string | null {
  const absent = skills.filter(({ installed }) => installed === false);
  if (absent.length === 0) return null;
  const plugin = absent.some(({ listedAs }) => listedAs?.includes(":")) ? ", or install its plugin" : "";
  return `A skill that is not installed is shown below as it would be once installed. To install one, copy or link its folder into ${installFolder}${plugin}.`;
}
