import type { ContractCheck } from "../../core/schema/check-documents.js";

export type Outcome = Pick<ContractCheck, "status" | "detail">;
export type NamedOutcome = Outcome & { name: string };

export const PASS: Outcome = { status: "pass", detail: "" };
export const STOPPED = "the run stopped first";

export const fail = (detail: string): Outcome => ({ status: "fail", detail });
export const skip = (detail: string): Outcome => ({ status: "skip", detail });

/** An expected failure that passes is reported as a failure, since SKILL.md may still warn of the fault. */
export function applyExpectedFailure(outcome: Outcome, reason: string | undefined): Outcome {
  if (reason === undefined || outcome.status === "skip") return outcome;
  if (outcome.status === "pass")
    return fail(
      `it passes now, and was expected to fail (${reason}): remove that mark, and check what SKILL.md says`,
    );
  return { status: "expected-failure", detail: [reason, outcome.detail].filter(Boolean).join(": ") };
}
