// Whether a skill that is new to its siblings takes their requests.
import type { CaseResult, Gate } from "./documents.js";
import { groupedBy } from "./grouping.js";
import { siblingsGate } from "./siblings-gate.js";

const MANY = { ofOneSibling: 3, inAll: 5 };

interface Exchange {
  /** The siblings' requests, each naming its owner. */
  tried: readonly CaseResult[];
  taken: readonly CaseResult[];
  givenBack: readonly CaseResult[];
}

/**
 * A new skill has nothing to give back, and no fresh trials confirm what it takes.
 * So it may take a request or two, which would fail an edit.
 */
export function newcomerGate(skill: string, { tried, taken, givenBack }: Exchange): Gate {
  const gate = siblingsGate(skill, { tried: tried.length, taken, givenBack });
  if (gate.status !== "failed") return gate;
  const harmsOne = [...groupedBy(tried, ({ expectedSkill }) => expectedSkill)].some(([owner, requests]) => {
    const count = (results: readonly CaseResult[]): number =>
      results.filter(({ expectedSkill }) => expectedSkill === owner).length;
    const lost = count(taken) - count(givenBack);
    return lost >= MANY.ofOneSibling || (lost > 1 && lost === requests.length);
  });
  return harmsOne || taken.length - givenBack.length >= MANY.inAll ? gate : { ...gate, status: "passed" };
}
