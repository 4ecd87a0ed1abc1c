// The proposer that asks a language model for rewrites.

import { z } from "zod";
import { candidatesWanted } from "../core/defaults.js";
import type { Brief, Call, LanguageModel, Proposal, Proposer, Provider } from "../core/ports.js";
import { plainProposal } from "../core/proposal.js";
import { askWithinContext } from "./context-limit.js";
import {
  MAX_BODY_CHARACTERS,
  promptFor,
  SHORT_SYSTEM_PROMPT,
  SYSTEM_PROMPT,
  shortPromptFor,
} from "./prompt.js";
import { nothingLeftToLearn } from "./stopping.js";

// The diagnosis comes first, so that the rewrites follow from it.
const answer = z.object({
  diagnosis: z.string(),
  candidates: z.array(z.object({ approach: z.string(), description: z.string() })),
});

const shortAnswer = z.object({ what_it_does: z.string(), when_to_use: z.string() });

/**
 * Guesses, used only to estimate the cost.
 * `input` leaves out the skill's body, and `output` includes thinking.
 */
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
      const { diagnosis, candidates } = await askWithinContext(
        () => inFull(model, brief, call),
        () => inShort(model, brief, call),
      );
      return { diagnosis, candidates: candidates.slice(0, brief.count) };
    },
  };
}

async function inFull(model: LanguageModel, brief: Brief, call: Call): Promise<Proposal> {
  const question = { system: SYSTEM_PROMPT, prompt: promptFor(brief), schema: answer };
  const proposal = await model.ask(question, call);
  if (proposal.candidates.length === 0) throw new Error("the model gave no candidate");
  return proposal;
}

async function inShort(model: LanguageModel, brief: Brief, call: Call): Promise<Proposal> {
  const question = { system: SHORT_SYSTEM_PROMPT, prompt: shortPromptFor(brief), schema: shortAnswer };
  const reply = await model.ask(question, call);
  const [does, when] = [sentence(reply.what_it_does), sentence(reply.when_to_use)];
  // The second sentence may copy a request and be refused, so the first is also offered alone.
  return plainProposal([`${does} ${when}`, does]);
}

/** A small model may leave the full stop out. */
function sentence(text: string): string {
  return text.trim().replace(/[\p{L}\p{N})]$/u, "$&.");
}
