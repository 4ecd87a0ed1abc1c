// What a run comes to, in the same words for every format.

import type { ChangeKind, CompareResult, EvalResult, Gate, RunDocument } from "../core/documents.js";
import { isUndecided } from "../core/evidence.js";
import { hasFailed, isClear, lostGround } from "../core/gates.js";
import { isScored, isWrong } from "../core/outcomes.js";
import { firstNames, plural } from "../core/text.js";
import type { WholeChange } from "../core/whole-change.js";
import { slipText } from "./gate-text.js";
import { rate } from "./scores.js";
import { searchVerdict } from "./search-verdicts.js";

export interface Verdict {
  tone: "good" | "bad" | "unsure" | "plain";
  headline: string;
  meaning: string;
}

export const NO_EDIT: Verdict = {
  tone: "plain",
  headline: "Nothing to judge",
  meaning: "Nothing has changed that the cases could show, so no agent or model was run.",
};

const DETAILS_GIVEN = 4;

const CHANGES: Record<ChangeKind, string> = {
  edited: "the edit of",
  added: "the addition of",
  removed: "the removal of",
  renamed: "the renaming of",
  moved: "the move of",
  none: "the change to the siblings of",
};

export const armName = (index: number): string => `#${index + 1}`;

export function verdictOf(document: RunDocument): Verdict {
  if (document.kind === "eval") return evalVerdict(document);
  if (document.kind === "compare")
    return document.against ? editVerdict(document, document.against) : compareVerdict(document);
  return searchVerdict(document);
}

export function wholeChangeVerdict({ gates }: WholeChange): Verdict {
  const [failed, open] = [detailsOf(gates, hasFailed), detailsOf(gates, isUndecided)];
  if (failed) return { tone: "bad", headline: "failed", meaning: `The change as a whole fails: ${failed}.` };
  return open
    ? { ...UNSCORED, meaning: `The change as a whole could not be judged: ${open}.` }
    : { tone: "plain", headline: "passed", meaning: "The change as a whole passes." };
}

/** The detail of a gate on another skill than `subject` says whose it is. */
function detailsOf(
  gates: readonly Gate[],
  test: (gate: Gate) => boolean,
  subject: string | null = null,
): string {
  const details = gates
    .filter(test)
    .map(({ skill, detail }) =>
      skill === subject ? detail : `for ${skill ?? "all skills together"}, ${detail}`,
    );
  const more = details.length - DETAILS_GIVEN;
  return [...details.slice(0, DETAILS_GIVEN), ...(more > 0 ? [`and ${more} more`] : [])].join("; ");
}

export function headlineOf({ headline }: Verdict): string {
  return headline.charAt(0).toUpperCase() + headline.slice(1);
}

export function gateTitle({ gate, skill }: Gate): string {
  return `${skill ?? "All skills"} (${gate})`;
}

function evalVerdict({ status, skills, overall, gates }: EvalResult): Verdict {
  const cases = skills.flatMap((skill) => skill.cases);
  const scored = cases.filter(isScored).length;
  if (status !== "complete") {
    const meaning =
      scored < cases.length
        ? `Only ${scored} of ${plural(cases.length, "case")} could be scored, so nothing is concluded.`
        : "The run was stopped, so nothing is concluded; see the warnings.";
    return { tone: "unsure", headline: "no result", meaning };
  }
  const [worst] = skills;
  const lowest =
    worst && skills.length > 1 ? ` The lowest F1 is that of ${worst.name}, ${rate(worst.score, "f1")}.` : "";
  const meaning = `${scored - cases.filter(isWrong).length} of ${plural(scored, "case")} went right.${lowest}`;
  const [failed, passed] = [gates.filter(hasFailed), gates.filter((gate) => gate.status === "passed")];
  const skipped = gates.length - failed.length - passed.length;
  const tally = `Of ${plural(gates.length, "check")}, ${failed.length} failed${skipped > 0 ? ` and ${skipped} could not be made` : ""}.${slipText(gates)}`;
  if (gates.length === 0) return { tone: "plain", headline: `F1 ${rate(overall, "f1")}`, meaning };
  if (failed.length > 0) return { tone: "bad", headline: "failed", meaning: `${tally} ${meaning}` };
  return passed.length > 0 && !gates.some(isUndecided)
    ? { tone: gates.every(isClear) ? "good" : "unsure", headline: "passed", meaning: `${tally} ${meaning}` }
    : { tone: "unsure", headline: "not checked", meaning: `${tally} ${meaning}` };
}

const UNSCORED: Verdict = {
  tone: "unsure",
  headline: "No verdict",
  meaning: "The run could not score enough cases; see the warnings.",
};

function compareVerdict({ arms, leader, winner }: CompareResult): Verdict {
  if (leader === null) return UNSCORED;
  if (winner !== null)
    return {
      tone: "good",
      headline: `Winner: ${armName(winner)}`,
      meaning: "The difference is beyond noise.",
    };
  const meaning = arms.some(({ leaderGain }) => leaderGain?.moreFalseTriggers)
    ? `${armName(leader)} has the highest F1, but pays for it with false triggers.`
    : "The difference at the top is within noise. More cases might tell them apart.";
  return { tone: "unsure", headline: "No winner", meaning };
}

function editVerdict(
  { skill, gates }: CompareResult,
  { ref, verdict, change, alongside }: NonNullable<CompareResult["against"]>,
): Verdict {
  const names = firstNames(alongside, 5);
  const others = !names ? "" : change === "none" ? ` (${names})` : `, together with the change to ${names},`;
  const edit = `Against ${/^[\da-f]{40,}$/.test(ref) ? ref.slice(0, 7) : ref}, ${CHANGES[change]} ${skill}${others}`;
  const [faults, open] = [detailsOf(gates, hasFailed, skill), detailsOf(gates, isUndecided, skill)];
  if (verdict === "worse")
    return { tone: "bad", headline: "worse", meaning: `${edit} does harm: ${faults}.` };
  if (faults) return { tone: "bad", headline: "under the bar", meaning: `${edit} falls short: ${faults}.` };
  if (verdict === "undecided")
    return open ? { ...UNSCORED, meaning: `${edit} could not be judged: ${open}.` } : UNSCORED;
  if (verdict === "better")
    return { tone: "good", headline: "better", meaning: `${edit} is better beyond noise.` };
  const meaning = `${edit} is not shown to be better or worse.${slipText(gates)}`;
  return { tone: gates.some(lostGround) ? "unsure" : "plain", headline: "within noise", meaning };
}
