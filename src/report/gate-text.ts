import type { Gate } from "../core/documents.js";
import { lostGround } from "../core/gates.js";
import { plural } from "../core/text.js";

export function slipText(gates: readonly Gate[]): string {
  const skills = gates
    .filter(lostGround)
    .flatMap(({ gate, skill }) => (gate === "regression" && skill) || []);
  return skills.length > 0
    ? ` More cases broke than were fixed, within noise, for ${skills.length > 2 ? plural(skills.length, "skill") : skills.join(" and ")}.`
    : "";
}
