import type { OfferedSkill, Skill } from "../ports.js";
import type { Case, TriggerCase } from "./case.js";
import type { Sibling } from "./sibling-negatives.js";

/** A skill under test, with what it is offered beside and tried on. */
export interface Subject<C extends TriggerCase = Case> {
  skill: Skill & OfferedSkill;
  siblings: readonly Sibling[];
  cases: readonly C[];
}
