import type { Proposal } from "./ports.js";

/** For a proposer that gives no reasons. */
export function plainProposal(descriptions: readonly string[]): Proposal {
  return {
    diagnosis: null,
    candidates: descriptions.map((description) => ({ description, approach: null })),
  };
}
