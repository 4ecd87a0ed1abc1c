// Recognises the files of the contract, calls and behavior checks by their paths.
import type { CheckName } from "../../core/schema/check-documents.js";

/** A contract can be a program, so it is recognised only in evals/ and evals/skills/<skill>/. */
const EVALS_FOLDER = String.raw`(?:^|[\\/])evals[\\/](?:skills[\\/][^\\/]+[\\/])?`;

const PATTERNS: [CheckName, RegExp][] = [
  ["contract", new RegExp(String.raw`${EVALS_FOLDER}contract\.[^\\/]+$`)],
  ["calls", new RegExp(String.raw`${EVALS_FOLDER}calls\.(?:json|ya?ml)$`)],
  ["behavior", /(?:^|[\\/])behaviou?rs\.ya?ml$/],
];

/** The check that reads this file, or null if none does. */
export function checkKindOf(path: string): CheckName | null {
  return PATTERNS.find(([, pattern]) => pattern.test(path))?.[0] ?? null;
}
