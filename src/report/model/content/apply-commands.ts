// The commands that write a run's rewrites. None is given where `apply` would refuse it.

import type { CompareResult } from "../../../core/schema/documents.js";
import type { SearchFinding } from "../../../core/schema/search.js";
import {
  findingsIn,
  hasKeptRewrite,
  rewriteOf,
  type SearchResult,
  whyUnsafeToApply,
} from "../../../core/scoring/rewrites.js";
import { whyNotWritable } from "../../../core/skills/candidate-checks.js";
import { plural, quoteForShell } from "../../../util/text.js";
import { formatArmName } from "../format/titles.js";
import type { NextCommand } from "../report.js";

export function listSearchCommands(result: SearchResult): NextCommand[] {
  const rewritten = findingsIn(result).filter(rewriteOf);
  const kept = rewritten.filter(hasKeptRewrite);
  if (whyUnsafeToApply(result) || !kept.every(canBeWritten)) return [];
  const unproven = rewritten.length - kept.length;
  const commands: NextCommand[] = [];
  if (kept.length > 0) {
    const what = result.all ? `the ${plural(kept.length, "new description")}` : "the new description";
    commands.push({ purpose: `To write ${what} into SKILL.md`, command: formatApply(result.id) });
  }
  if (unproven > 0 && rewritten.every(canBeWritten)) {
    const what = result.all ? `the ${plural(unproven, "unproven rewrite")}` : "the unproven rewrite";
    commands.push({
      purpose: `To write ${what} ${kept.length > 0 ? "as well" : "anyway"}`,
      command: formatApply(result.id, "--unproven"),
    });
  }
  return commands;
}

export function listCompareCommands({ id, arms, winner, against }: CompareResult): NextCommand[] {
  if (against || winner === null || whyNotWritable(arms[winner]?.description ?? "")) return [];
  return [{ purpose: `To write ${formatArmName(winner)} into SKILL.md`, command: formatApply(id) }];
}

/** A skill that a program made up has no file. */
function canBeWritten(finding: SearchFinding): boolean {
  return finding.path !== null && !whyNotWritable(rewriteOf(finding)?.description ?? "");
}

/** npx finds the program however it was installed. An id from an edited file must not become a flag. */
function formatApply(id: string, ...flags: string[]): string {
  return `npx triggerfit apply ${quoteForShell(id.startsWith("-") ? `./${id}` : id, ...flags)}`;
}
