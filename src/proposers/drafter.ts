// Has a language model draft trigger cases, and label them a second time.
import { z } from "zod";
import { type BlindSkill, type Draft, type DraftBrief, type Drafter, totalOf } from "../core/cases/drafts.js";
import type { Call, LanguageModel, Provider } from "../core/ports.js";
import { shuffled } from "../util/shuffle.js";
import { askWithinContext } from "./context-limit.js";
import {
  buildDraftingPrompt,
  buildLabellingPrompt,
  draftingSystemPrompt,
  LABELLING,
  PROMPT_SIZES,
  type PromptSize,
} from "./draft-prompts.js";

/** Guesses, used only to estimate the cost. `thinking` is for each of the two calls. */
const TYPICAL_TOKENS = { perCharacter: 0.3, thinking: 1000, perDraft: 70, perLabel: 25 };
const LABELS = { yes: true, no: false, unclear: null };

// The situations come first, so that the requests are spread over them.
const draftsSchema = z.object({
  situations: z.array(z.string()),
  should_trigger: z.array(z.object({ query: z.string() })),
  near_misses: z.array(z.object({ query: z.string(), belongs_to: z.string() })),
});

const labelsSchema = z.object({
  labels: z.array(z.object({ id: z.number(), need: z.string(), load: z.enum(["yes", "no", "unclear"]) })),
});

export function createModelDrafter(provider: Provider, model: LanguageModel): Drafter {
  return {
    ...provider,
    // Each request carries the whole body. More drafts than these at once start to repeat themselves.
    preferredCounts: { positives: 12, negatives: 6 },
    priceOf(skill, counts) {
      const { perCharacter, thinking, perDraft, perLabel } = TYPICAL_TOKENS;
      const prompts =
        draftingSystemPrompt({ purpose: "validation" }).length +
        LABELLING.length +
        2 * buildLabellingPrompt(skill, [], PROMPT_SIZES.full).length;
      return model.priceOf(
        perCharacter * prompts + perDraft * totalOf(counts),
        2 * thinking + (perDraft + perLabel) * totalOf(counts),
      );
    },
    draft: (brief, call) => draft(model, brief, call),
    relabel: (skill, queries, call) => relabel(model, skill, queries, call),
  };
}

async function draft(model: LanguageModel, brief: DraftBrief, call: Call): Promise<Draft[]> {
  const system = draftingSystemPrompt(brief);
  const reply = await withFittingPrompt((size) =>
    model.ask({ system, prompt: buildDraftingPrompt(brief, size), schema: draftsSchema }, call),
  );
  const drafts = [
    ...reply.should_trigger.map(({ query }) => ({ query, shouldTrigger: true })),
    ...reply.near_misses.map(({ query, belongs_to }) => ({
      query,
      shouldTrigger: false,
      expectedSkill: belongs_to,
    })),
  ];
  if (drafts.length === 0) throw new Error("the model wrote no request");
  return drafts;
}

async function relabel(
  model: LanguageModel,
  skill: BlindSkill,
  queries: readonly string[],
  call: Call,
): Promise<(boolean | null)[]> {
  // Their order must not give the first labels away.
  const shown = shuffled(queries, (query) => query);
  const { labels } = await withFittingPrompt((size) =>
    model.ask(
      { system: LABELLING, prompt: buildLabellingPrompt(skill, shown, size), schema: labelsSchema },
      call,
    ),
  );
  const byQuery = new Map(labels.map(({ id, load }) => [shown[id - 1], LABELS[load]]));
  if (!queries.some((query) => byQuery.has(query))) throw new Error("the model labelled no request");
  return queries.map((query) => byQuery.get(query) ?? null);
}

function withFittingPrompt<T>(ask: (size: PromptSize) => Promise<T>): Promise<T> {
  return askWithinContext(
    () => ask(PROMPT_SIZES.full),
    () => ask(PROMPT_SIZES.short),
  );
}
