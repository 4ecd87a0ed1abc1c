import { type Diagnostic, formatOrigin } from "../../core/diagnostics.js";
import { groupBy } from "../../util/group-by.js";
import { firstNames, plural } from "../../util/text.js";
import { renderMessage } from "./messages.js";
import { LIST_SCALE, maxItems, renderList } from "./screen.js";
import {
  escapeControls,
  joinSections,
  renderConclusion,
  renderParagraph,
  type Terminal,
} from "./terminal.js";

interface LintMessage extends Diagnostic {
  rule: string;
  skills: readonly string[];
  severity: "error" | "advice";
}

/** Whether a finding says that a skill's description does not reach the model. These come first. */
export function keepsFromModel({ rule }: { rule: string }): boolean {
  return ["not-listed", "turned-off", "other-copy", "stray-file"].includes(rule);
}

/** Every error is listed, however many there are. Advice is cut to fit, with one piece of each rule first. */
export function renderLint(
  terminal: Terminal,
  messages: readonly LintMessage[],
  skillCount: number,
  disabled: readonly string[],
): string {
  const unseen = messages.filter(keepsFromModel);
  const [advice, errors] = ["advice", "error"].map((wanted) =>
    [...new Set([...unseen, ...messages])].filter(({ severity }) => severity === wanted),
  ) as [LintMessage[], LintMessage[]];
  const renderLintMessage = (message: LintMessage): string => {
    const label = terminal.paint(message.severity === "error" ? "red" : "yellow", message.severity);
    const problem = message.problem.replace(
      /^(?:the|there|this|it|its|no|only|every|any|eval|clients|another|a)\b(?!-)/,
      (word) => word.charAt(0).toUpperCase() + word.slice(1),
    );
    return [
      `${terminal.paint("bold", escapeControls(formatOrigin(message)))}: ${label} [${message.rule}]`,
      renderParagraph(terminal, problem, "  "),
      renderMessage(terminal, message.cure, "  "),
    ].join("\n");
  };
  const skipped = disabled.length > 0 ? ` Not checked: ${disabled.join(", ")}.` : "";
  const names = [...new Set(unseen.flatMap(({ skills }) => skills))];
  const warning =
    names.length > 0
      ? ` ${firstNames(names, 3)} may not load where ${names.length > 1 ? "they are" : "it is"}.`
      : "";
  const summary = `${plural(skillCount, "skill")}: ${plural(errors.length, "error")}, ${plural(advice.length, "piece")} of advice.${warning}${skipped}`;
  const firstOfRule = [...groupBy(advice, ({ rule }) => rule).values()].flatMap((group) => group.slice(0, 1));
  const variedFirst =
    advice.length > maxItems(terminal, LIST_SCALE.paragraphs)
      ? [...new Set([...firstOfRule, ...advice])]
      : advice;
  return joinSections(
    renderConclusion(terminal, summary),
    ...errors.map(renderLintMessage),
    ...renderList(terminal, variedFirst, renderLintMessage, {
      noun: "piece",
      scale: LIST_SCALE.paragraphs,
    }),
  );
}
