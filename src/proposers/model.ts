import { z } from "zod";
import { candidatesWanted } from "../core/defaults.js";
import type { AskModel, Proposer, Provider } from "../core/ports.js";
import { promptFor, SYSTEM_PROMPT } from "./prompt.js";
import { nothingLeftToLearn } from "./stopping.js";

// The diagnosis comes first, so that the rewrites follow from it.
const answer = z.object({
  diagnosis: z.string(),
  candidates: z.array(z.object({ approach: z.string(), description: z.string() })),
});

export function modelProposer(provider: Provider, ask: AskModel): Proposer {
  return {
    ...provider,
    mostCandidates: candidatesWanted,
    async propose(brief, signal) {
      if (nothingLeftToLearn(brief)) return [];
      const { candidates } = await ask({
        system: SYSTEM_PROMPT,
        prompt: promptFor(brief),
        schema: answer,
        signal,
      });
      if (candidates.length === 0) throw new Error("the model gave no candidate");
      return candidates.slice(0, brief.count).map(({ description }) => description);
    },
  };
}
