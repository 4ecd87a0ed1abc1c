import type { Sibling } from "./borrowing.js";
import type { Case, TriggerCase } from "./cases.js";
import type { OfferedSkill, Skill } from "./ports.js";

/** A skill under test, with what it is offered beside and tried on. */
export interface Subject<C extends TriggerCase = Case> {
  skill: Skill & OfferedSkill;
  siblings: readonly Sibling[];
  cases: readonly C[];
}
