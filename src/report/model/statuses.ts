// How each status is shown: its place in a list, its tone, and its status as a test.

import { passedWithoutLosses } from "../../core/gates/gates.js";
import type { Gate } from "../../core/schema/documents.js";
import type { TestResult, Tone } from "./report.js";

interface StatusStyle {
  /** Failures come first, so that a list that is cut short keeps them. */
  order: number;
  tone: Tone;
  testStatus: TestResult["status"];
}

export const CHECK_STATUSES = {
  fail: { order: 0, tone: "bad", testStatus: "failure" },
  unscored: { order: 1, tone: "unsure", testStatus: "error" },
  "expected-failure": { order: 2, tone: "unsure", testStatus: "skipped" },
  pass: { order: 3, tone: "good", testStatus: "passed" },
  skip: { order: 4, tone: "plain", testStatus: "skipped" },
} satisfies Record<string, StatusStyle>;

export const GATE_STATUSES: Record<Gate["status"], StatusStyle> = {
  failed: { order: 0, tone: "bad", testStatus: "failure" },
  skipped: { order: 1, tone: "unsure", testStatus: "skipped" },
  passed: { order: 2, tone: "good", testStatus: "passed" },
};

export function sortFailuresFirst<T extends { status: keyof typeof CHECK_STATUSES }>(
  items: readonly T[],
): T[] {
  return items.toSorted((a, b) => CHECK_STATUSES[a.status].order - CHECK_STATUSES[b.status].order);
}

/** Among the gates that passed, those with broken cases come first. */
export function sortGates(gates: readonly Gate[]): Gate[] {
  return gates.toSorted(
    (a, b) =>
      GATE_STATUSES[a.status].order - GATE_STATUSES[b.status].order ||
      Number(passedWithoutLosses(a)) - Number(passedWithoutLosses(b)),
  );
}
