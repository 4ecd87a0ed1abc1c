import type { Proposer } from "../core/ports.js";
import { plainProposal } from "../core/proposal.js";

/** The user's own candidates, spread over the rounds so that as many as possible reach validation. */
export function createFixedProposer(descriptions: readonly string[], rounds: number): Proposer {
  const perRound = Math.ceil(descriptions.length / rounds);
  const candidatesOf = (round: number): string[] =>
    descriptions.slice((round - 1) * perRound, round * perRound);
  return {
    name: "candidates",
    model: null,
    paid: false,
    byAuthor: true,
    priceOfProposal: () => 0,
    mostCandidates: (round) => candidatesOf(round).length,
    propose: async ({ round }) => plainProposal(candidatesOf(round)),
  };
}
