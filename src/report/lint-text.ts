import { originText, type Remark } from "../core/remarks.js";
import { plural } from "../core/text.js";
import { messageText } from "./steps.js";
import { paragraph, printable, sections, type Terminal } from "./terminal.js";

interface LintMessage extends Remark {
  rule: string;
  severity: "error" | "advice";
}

/** Errors come last, where they stay on the screen. */
export function lintText(
  terminal: Terminal,
  messages: readonly LintMessage[],
  skillCount: number,
  disabled: readonly string[],
): string {
  const [advice, errors] = ["advice", "error"].map((wanted) =>
    messages.filter(({ severity }) => severity === wanted),
  ) as [LintMessage[], LintMessage[]];
  const renderLintMessage = (message: LintMessage): string => {
    const label = terminal.paint(message.severity === "error" ? "red" : "yellow", message.severity);
    const problem = message.problem.replace(
      /^(?:the|there|this|it|its|no|only|every|any|eval|clients|a)\b(?!-)/,
      (word) => word.charAt(0).toUpperCase() + word.slice(1),
    );
    return [
      `${terminal.paint("bold", printable(originText(message)))}: ${label} [${message.rule}]`,
      paragraph(terminal, problem, "  "),
      messageText(terminal, message.cure, "  "),
    ].join("\n");
  };
  const skipped = disabled.length > 0 ? ` Not checked: ${disabled.join(", ")}.` : "";
  const summary = `${plural(skillCount, "skill")}: ${plural(errors.length, "error")}, ${plural(advice.length, "piece")} of advice.${skipped}`;
  return sections(...[...advice, ...errors].map(renderLintMessage), paragraph(terminal, summary));
}
