// What a run comes to, in the same words for every format.
import type {
  CompareResult,
  EvalResult,
  Finding,
  Gate,
  OptimizeAllResult,
  OptimizeResult,
  RunDocument,
} from "../core/documents.js";
import { hasFailed, isClear, lostGround } from "../core/gates.js";
import { isScored, isWrong } from "../core/outcomes.js";
import { keptRewrite } from "../core/rewrites.js";
import { firstNames, plural } from "../core/text.js";
import { rate } from "./scores.js";

export interface Verdict {
  tone: "good" | "bad" | "unsure" | "plain";
  headline: string;
  meaning: string;
}

export const NO_EDIT: Verdict = {
  tone: "plain",
  headline: "Nothing to judge",
  meaning: "No skill that has cases has an edited description, so no agent or model was run.",
};

export const TONES: Record<Finding["verdict"], Verdict["tone"]> = {
  improved: "good",
  shortened: "good",
  unchanged: "plain",
  inconclusive: "unsure",
};

export const armName = (index: number): string => `#${index + 1}`;

export function verdictOf(document: RunDocument): Verdict {
  if (document.kind === "eval") return evalVerdict(document);
  if (document.kind === "compare")
    return document.against ? editVerdict(document, document.against) : compareVerdict(document);
  return document.all
    ? collectionVerdict(document)
    : { tone: TONES[document.verdict], headline: document.verdict, meaning: meaningOf(document) };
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
    const meaning = `Only ${scored} of ${plural(cases.length, "case")} could be scored, so nothing is concluded.`;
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
  return passed.length > 0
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
  { ref, verdict, alongside }: NonNullable<CompareResult["against"]>,
): Verdict {
  if (verdict === "undecided") return UNSCORED;
  const others = alongside.length > 0 ? `, together with those of ${firstNames(alongside, 5)},` : "";
  const edit = `Against ${/^[\da-f]{40,}$/.test(ref) ? ref.slice(0, 7) : ref}, the edit of ${skill}${others}`;
  const faults = gates
    .filter(hasFailed)
    .map(({ detail }) => detail)
    .join("; ");
  if (verdict === "worse")
    return { tone: "bad", headline: "worse", meaning: `${edit} does harm: ${faults}.` };
  if (faults) return { tone: "bad", headline: "under the bar", meaning: `${edit} falls short: ${faults}.` };
  if (verdict === "better")
    return { tone: "good", headline: "better", meaning: `${edit} is better beyond noise.` };
  const meaning = `${edit} is not shown to be better or worse.${slipText(gates)}`;
  return { tone: gates.some(lostGround) ? "unsure" : "plain", headline: "within noise", meaning };
}

function collectionVerdict({
  verdict,
  skills,
  gates,
  check,
  status,
  characters,
}: OptimizeAllResult): Verdict {
  const kept = skills.filter(keptRewrite).length;
  const leaders = skills.filter(({ unproven }) => unproven).length;
  const harmed = gates.filter(hasFailed).map(({ skill }) => skill ?? "all skills together");
  const checked = check && status === "complete" ? "found no drop beyond noise" : "was not completed";
  const meaning = [
    `Of ${plural(skills.length, "skill")} searched, ${kept} kept a rewrite${leaders > 0 ? `, and ${leaders} had an unproven leader` : ""}.`,
    characters && kept > 0 && savingText(characters),
    kept > 0 &&
      `The check of the whole collection ${harmed.length > 0 ? `found harm to ${firstNames(harmed, 5)}` : checked}.${slipText(gates)}`,
  ]
    .filter(Boolean)
    .join(" ");
  if (harmed.length > 0) return { tone: "bad", headline: "check failed", meaning };
  return { tone: status === "complete" ? TONES[verdict] : "unsure", headline: verdict, meaning };
}

function slipText(gates: readonly Gate[]): string {
  const skills = gates
    .filter(lostGround)
    .flatMap(({ gate, skill }) => (gate === "regression" && skill) || []);
  return skills.length > 0
    ? ` More cases broke than were fixed, within noise, for ${skills.length > 2 ? plural(skills.length, "skill") : skills.join(" and ")}.`
    : "";
}

function savingText({ before, after, saved }: NonNullable<OptimizeResult["characters"]>): string {
  return `${before} characters became ${after}: ${saved} saved (${Math.round((100 * saved) / before)}%).`;
}

function meaningOf(result: OptimizeResult): string {
  const { verdict, status, unproven, stopReason, original, heldOutGain, rehearsal, cases, characters } =
    result;
  if (verdict === "shortened" && characters) {
    const reason = result.rounds.flatMap(({ candidates }) => candidates).findLast(({ kept }) => kept)?.reason;
    const doubt = heldOutGain && heldOutGain.f1 < 0 ? " The held-out cases show a loss." : "";
    return `${savingText(characters)} There was ${reason}, which does not prove that there is none.${doubt}`;
  }
  if (verdict === "unchanged" && characters) return "No shorter description was found to be free of loss.";
  if (verdict === "improved") {
    const proof = rehearsal ? "the gain is spread over enough cases" : "fresh trials confirmed the gain";
    const doubt =
      status === "complete" && heldOutGain && heldOutGain.f1 <= 0
        ? " The held-out cases do not bear it out."
        : "";
    return `On validation, F1 rose and false triggers did not, and ${proof}.${doubt}`;
  }
  if (verdict === "unchanged") {
    return stopReason === "perfect"
      ? "These cases leave nothing to improve. Harder ones might."
      : "No candidate was shown to be better, which does not mean that none exists.";
  }
  if (status !== "complete") return "The run could not reach a decision; see the warnings.";
  const lead = unproven
    ? `A candidate led, and was not proven: ${unproven.reason}.`
    : "No candidate was kept.";
  if (original.validation?.f1 === 1) {
    return `${lead} The original passes every validation case, so only harder cases can show a gain. Add some like the train cases that it fails.`;
  }
  const own = cases.filter(({ borrowedFrom }) => borrowedFrom === null).length;
  return `${lead} More cases would settle it: go from ${own} to about ${2 * own}, with more like those that the original fails.`;
}
