import { z } from "zod";
import { candidatesWanted } from "../core/defaults.js";
import type { LanguageModel, Proposer, Provider } from "../core/ports.js";
import { MAX_BODY_CHARACTERS, promptFor, SYSTEM_PROMPT } from "./prompt.js";
import { nothingLeftToLearn } from "./stopping.js";

// The diagnosis comes first, so that the rewrites follow from it.
const answer = z.object({
  diagnosis: z.string(),
  candidates: z.array(z.object({ approach: z.string(), description: z.string() })),
});

/** A guess, for estimates: the tokens of a prompt beside the skill's body, and of an answer with its thinking. */
const USUAL_TOKENS = { input: 3500, output: 2500, aBodyCharacter: 0.3 };

export function modelProposer(provider: Provider, model: LanguageModel): Proposer {
  return {
    ...provider,
    paid: true,
    priceOfProposal: ({ body }) =>
      model.priceOf(
        USUAL_TOKENS.input + USUAL_TOKENS.aBodyCharacter * Math.min(body.length, MAX_BODY_CHARACTERS),
        USUAL_TOKENS.output,
      ),
    checkLogin: (call) => model.checkLogin(call),
    isDone: nothingLeftToLearn,
    mostCandidates: candidatesWanted,
    async propose(brief, call) {
      const { candidates } = await model.ask(
        { system: SYSTEM_PROMPT, prompt: promptFor(brief), schema: answer },
        call,
      );
      if (candidates.length === 0) throw new Error("the model gave no candidate");
      return candidates.slice(0, brief.count).map(({ description }) => description);
    },
  };
}
