import { resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { didYouMean } from "../../core/suggestion.js";
import { folderName, portablePath } from "../../files/paths.js";
import { SKILL_FILE } from "../../files/skill-file.js";
import { RULES } from "../../lint/findings.js";
import { lint } from "../../lint/lint.js";
import { lintText } from "../../report/lint-text.js";
import type { LintFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { typedCommand } from "../output/command-line.js";
import { Scope } from "../scope.js";

export async function lintCommand(flags: LintFlags, { output }: Invocation): Promise<number> {
  const { disable = [] } = flags;
  const rules = Object.keys(RULES);
  const unknown = disable.find((rule) => !rules.includes(rule));
  if (unknown !== undefined)
    throw new InputError(
      `There is no rule ${unknown} to disable. ${didYouMean(unknown, rules)}The rules are ${rules.join(", ")}.`,
    );

  // What other commands warn of is a finding here. Only a folder that cannot be read is not.
  const scope = new Scope(flags, (message) => message.startsWith("Cannot read") && output.warn(message));
  const { finder, cases, draftCommandFor } = scope;
  const entries = flags.skill === undefined ? finder.entries() : [finder.findEntry(flags.skill)];
  if (entries.length === 0)
    throw new InputError(
      `There is no ${SKILL_FILE} under ${folderName(finder.dir)}. ${finder.cureForNone()}`,
    );

  const findings = lint({
    entries,
    finder,
    cases,
    draftCommandFor,
    siblingsOf: (skill) => scope.siblingsOf(skill),
  })
    .filter(({ rule }) => !disable.includes(rule))
    .map((found) => ({ severity: RULES[found.rule], ...found }));
  const ok = findings.every(({ severity }) => severity !== "error");
  const relative = findings.map((found) => ({
    ...found,
    file: portablePath(finder.dir, resolve(found.file)),
  }));
  output.result(
    { ok, checked: entries.length, disabled: disable, findings: relative },
    (terminal) => lintText(terminal, findings, entries.length, disable),
    [
      ok
        ? scope.stepFor(entries.flatMap(({ file }) => (file instanceof InputError ? [] : file)))
        : { purpose: "To check again, once they are mended", command: typedCommand() },
    ],
  );
  return ok ? EXIT.done : EXIT.checkFailed;
}
