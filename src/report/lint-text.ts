import { originText, type Remark } from "../core/remarks.js";
import { plural } from "../core/text.js";
import { messageText } from "./steps.js";
import { paragraph, printable, sections, type Terminal } from "./terminal.js";

interface ShownFinding extends Remark {
  rule: string;
  severity: "error" | "advice";
}

/** Errors come last, where they stay on the screen. */
export function lintText(
  terminal: Terminal,
  findings: readonly ShownFinding[],
  skills: number,
  disabled: readonly string[],
): string {
  const [advice, errors] = ["advice", "error"].map((wanted) =>
    findings.filter(({ severity }) => severity === wanted),
  ) as [ShownFinding[], ShownFinding[]];
  const block = (found: ShownFinding): string => {
    const label = terminal.paint(found.severity === "error" ? "red" : "yellow", found.severity);
    const problem = found.problem.replace(
      /^(?:the|there|this|it|its|no|only|every|any|eval|clients|a)\b(?!-)/,
      (word) => word.charAt(0).toUpperCase() + word.slice(1),
    );
    return [
      `${terminal.paint("bold", printable(originText(found)))}: ${label} [${found.rule}]`,
      paragraph(terminal, problem, "  "),
      messageText(terminal, found.cure, "  "),
    ].join("\n");
  };
  const skipped = disabled.length > 0 ? ` Not checked: ${disabled.join(", ")}.` : "";
  const summary = `${plural(skills, "skill")}: ${plural(errors.length, "error")}, ${plural(advice.length, "piece")} of advice.${skipped}`;
  return sections(...[...advice, ...errors].map(block), paragraph(terminal, summary));
}
