import { passedWithLosses } from "../../../core/gates/gates.js";
import type { Gate } from "../../../core/schema/documents.js";
import { plural } from "../../../util/text.js";

export function formatGateTitle({ gate, skill }: Gate): string {
  return `${skill ?? "All skills"} (${gate})`;
}

/**
 * Names the skills that passed the regression gate although more cases broke than were fixed.
 * The sentence starts with a space, to follow another. Empty if there are no such skills.
 */
export function formatLossesWithinNoise(gates: readonly Gate[]): string {
  const skills = gates
    .filter(passedWithLosses)
    .flatMap(({ gate, skill }) => (gate === "regression" && skill) || []);
  return skills.length > 0
    ? ` More cases broke than were fixed, within noise, for ${skills.length > 2 ? plural(skills.length, "skill") : skills.join(" and ")}.`
    : "";
}
