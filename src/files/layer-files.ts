import type { Layer } from "../core/layer-documents.js";

/** A contract is run, so it counts only in the two places that are meant for one. */
const OWN_PLACE = String.raw`(?:^|[\\/])evals[\\/](?:skills[\\/][^\\/]+[\\/])?`;

const PATTERNS: [Layer, RegExp][] = [
  ["contract", new RegExp(String.raw`${OWN_PLACE}contract\.[^\\/]+$`)],
  ["calls", new RegExp(String.raw`${OWN_PLACE}calls\.(?:json|ya?ml)$`)],
  ["behavior", /(?:^|[\\/])behaviou?rs\.ya?ml$/],
];

/** The command that reads this file, if it is not one of trigger cases. */
export function layerOf(path: string): Layer | null {
  return PATTERNS.find(([, pattern]) => pattern.test(path))?.[0] ?? null;
}
