// Which checks count. One whose result is known beforehand would only dilute a score.
import { didYouMean } from "../../core/suggestion.js";
import { type Check, type Grader, toolsIn } from "./task.js";

const CREATE_FILES = ["Write", "Edit", "NotebookEdit", "Bash", "PowerShell"];
/** A pattern that all of these match is met by any text. */
const ANY_TEXTS = ["", "x", " \n", "7 - y.\nZ"];

export interface Vetted extends Check {
  /** Why it takes no part in the score. */
  skipped: string | null;
  /** Whether it is graded, if only to be shown. */
  isRun: boolean;
  /** Whether it is a fault in the case. */
  isFlagged: boolean;
}

export interface Means {
  tools: readonly string[];
  hasHooks: boolean;
  hasJudge: boolean;
}

export function vetted(check: Check, means: Means): Vetted {
  const { grader } = check;
  const foregone = whyForegone(grader, means);
  if (foregone) return { ...check, skipped: foregone, isRun: false, isFlagged: true };
  if (!means.hasJudge && (grader.type === "llm" || grader.type === "baseline"))
    return { ...check, skipped: "--judge-tier quick has no judge", isRun: false, isFlagged: false };
  const isOneSided =
    grader.arm === "with-only" || (grader.arm !== "both" && toolsIn(grader).includes("Skill"));
  const skipped = isOneSided
    ? "it is only shown, since the arm without the skill cannot meet it on equal terms"
    : null;
  return { ...check, skipped, isRun: true, isFlagged: false };
}

function whyForegone(grader: Grader, { tools, hasHooks }: Means): string | null {
  const known = (passes: boolean, cause: string): string =>
    `it cannot ${passes ? "fail" : "pass"}, since ${cause}`;
  const missing = toolsIn(grader).find((tool) => !tools.includes(tool));
  if (grader.type === "tool_used" && grader.min === 0 && grader.max === undefined)
    return known(true, "any number of calls will do");
  if (missing) {
    // A plugin's tools have a longer name in a run than on their server.
    const own = missing.replace(/.*__/, "");
    const full = tools.find((tool) => tool.endsWith(`__${own}`));
    const cure =
      didYouMean(full ?? missing, tools).trim() || "A tool needs a mock, or a grant with --allow-tools.";
    return known(grader.type === "tool_used" && grader.min === 0, `the run has no tool ${missing}. ${cure}`);
  }
  if (grader.type === "file_exists" && !hasHooks && !tools.some((tool) => CREATE_FILES.includes(tool)))
    return known(!grader.exists, "no tool of the run can write a file. Add Write to its allowed_tools.");
  if (grader.type !== "regex" || grader.match.startsWith("count")) return null;
  const wantsAbsence = grader.match === "not_contains";
  // A check of a file also fails if the file is not there.
  if (
    typeof grader.target !== "object" &&
    ANY_TEXTS.every((text) => new RegExp(grader.pattern, grader.flags).test(text))
  )
    return known(!wantsAbsence, "its pattern matches any text");
  if (grader.target === "mock_calls" && !tools.some((tool) => tool.startsWith("mcp__")))
    return known(wantsAbsence, "the run has no mock");
  return null;
}
