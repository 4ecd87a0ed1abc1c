// The cases of skills that are rewritten together, as one suite. A request counts once, whichever skills have it.

import { groupBy } from "../../util/group-by.js";
import { type Case, caseId, queryKey, SPLITS } from "./case.js";
import type { Subject } from "./subject.js";

/** Which of the group's skills should load for a request, and which should not. Of any other, nothing is known. */
export interface GroupLabels {
  wanted: readonly string[];
  unwanted: readonly string[];
  /** The skills that have it as a case of their own. */
  sources: readonly string[];
}

/** As a case of the group, a request is a positive if one of the skills should load for it. */
export interface GroupCase {
  item: Case;
  labels: GroupLabels;
}

export function mergeCasesOf(members: readonly Subject[]): GroupCase[] {
  const names = members.map(({ skill }) => skill.name);
  const all = members.flatMap(({ skill: { name }, cases }) => cases.map((item) => ({ ...item, name })));
  return [...groupBy(all, ({ query }) => queryKey(query)).values()].map((copies) => {
    const namesWith = (label: boolean): string[] =>
      copies.flatMap(({ name, shouldTrigger }) => (shouldTrigger === label ? name : []));
    const [positives, negatives] = [namesWith(true), namesWith(false)];
    const expected = copies.flatMap(({ expectedSkill }) => expectedSkill ?? []);
    // A skill's own label wins over what another's case expects of it.
    const wanted = names.filter(
      (name) => positives.includes(name) || (expected.includes(name) && !negatives.includes(name)),
    );
    const outsider = expected.find((name) => !names.includes(name)) ?? null;
    const isOwned = wanted.length > 0 || outsider !== null;
    const labelled = { query: copies[0]?.query ?? "", shouldTrigger: wanted.length > 0 };
    return {
      item: {
        id: caseId(labelled),
        ...labelled,
        expectedSkill: labelled.shouldTrigger ? null : outsider,
        // What one skill's search has learnt from is not unseen for the group.
        split: SPLITS.find((side) => copies.some(({ split }) => split === side)),
        modelLabelled: copies.every(({ modelLabelled }) => modelLabelled),
      },
      labels: {
        wanted,
        unwanted: names.filter((name) => !wanted.includes(name) && (isOwned || negatives.includes(name))),
        sources: [...positives, ...negatives],
      },
    };
  });
}

/** The group's counterpart of "the skill loaded". A positive needs the right skill, and none of the others. */
export function firesForGroup({ wanted, unwanted }: GroupLabels, loaded: readonly string[]): boolean {
  const hasUnwanted = unwanted.some((name) => loaded.includes(name));
  return wanted.length > 0 ? !hasUnwanted && wanted.every((name) => loaded.includes(name)) : hasUnwanted;
}
