// The proposer that asks a language model for rewrites.

import { z } from "zod";
import { candidatesWanted } from "../core/defaults.js";
import type { Brief, Call, LanguageModel, Proposal, Proposer, Provider } from "../core/ports.js";
import { plainProposal } from "../core/proposal.js";
import { askWithinContext } from "./context-limit.js";
import {
  buildPrompt,
  buildShortPrompt,
  MAX_BODY_CHARACTERS,
  SHORT_SYSTEM_PROMPT,
  SYSTEM_PROMPT,
} from "./prompt.js";
import { shouldStopProposing } from "./stopping.js";

// The diagnosis comes first, so that the rewrites follow from it.
const answerSchema = z.object({
  diagnosis: z.string(),
  candidates: z.array(z.object({ approach: z.string(), description: z.string() })),
});

const shortAnswerSchema = z.object({ what_it_does: z.string(), when_to_use: z.string() });

/**
 * Guesses, used only to estimate the cost.
 * `input` leaves out the skill's body, and `output` includes thinking.
 */
const TYPICAL_TOKENS = { input: 3500, output: 2500, perBodyCharacter: 0.3 };

export function createModelProposer(provider: Provider, model: LanguageModel): Proposer {
  return {
    ...provider,
    paid: true,
    priceOfProposal: ({ body }) =>
      model.priceOf(
        TYPICAL_TOKENS.input + TYPICAL_TOKENS.perBodyCharacter * Math.min(body.length, MAX_BODY_CHARACTERS),
        TYPICAL_TOKENS.output,
      ),
    checkLogin: (call) => model.checkLogin(call),
    isDone: shouldStopProposing,
    mostCandidates: candidatesWanted,
    async propose(brief, call) {
      const { diagnosis, candidates } = await askWithinContext(
        () => proposeWithFullPrompt(model, brief, call),
        () => proposeWithShortPrompt(model, brief, call),
      );
      return { diagnosis, candidates: candidates.slice(0, brief.count) };
    },
  };
}

async function proposeWithFullPrompt(model: LanguageModel, brief: Brief, call: Call): Promise<Proposal> {
  const question = { system: SYSTEM_PROMPT, prompt: buildPrompt(brief), schema: answerSchema };
  const proposal = await model.ask(question, call);
  if (proposal.candidates.length === 0) throw new Error("the model gave no candidate");
  return proposal;
}

async function proposeWithShortPrompt(model: LanguageModel, brief: Brief, call: Call): Promise<Proposal> {
  const question = {
    system: SHORT_SYSTEM_PROMPT,
    prompt: buildShortPrompt(brief),
    schema: shortAnswerSchema,
  };
  const reply = await model.ask(question, call);
  const [does, when] = [ensureFullStop(reply.what_it_does), ensureFullStop(reply.when_to_use)];
  // The second sentence may copy a request and be refused, so the first is also offered alone.
  return plainProposal([`${does} ${when}`, does]);
}

/** A small model may leave the full stop out. */
function ensureFullStop(text: string): string {
  return text.trim().replace(/[\p{L}\p{N})]$/u, "$&.");
}
