import { z } from "zod";
import { familyOf } from "./model-names.js";

/** Dollars for a million tokens. `cacheRead` is a tenth of `input` unless it is given. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  /** A prompt over this many tokens costs `times` as much. */
  long?: { over: number; multiplier: number };
}

export const CHARACTERS_PER_TOKEN = 3.5;
/** What is charged for a reply that was cut short, whose thinking may not have been seen. */
export const UNSEEN_OUTPUT_TOKENS = 2000;
/** The price of writing to the prompt cache, for five minutes or for an hour, as a multiple of the price of input. */
const CACHE_WRITE = { short: 1.25, long: 2 };
/** Multiplies every price, for inference in the US alone. A workspace's default can choose that. */
const US_ONLY_FACTOR = 1.1;
const MILLION = 1_000_000;

// List prices in December 2026. A model that is not here is never priced like its neighbours.
const PRICES: [models: string[], price: Price][] = [
  [["fable-5-2", "mythos-5-2"], { input: 8, output: 40, cacheRead: 0.2 }],
  [["fable-5-1", "mythos-5-1"], { input: 10, output: 50, cacheRead: 0.25 }],
  [["fable-5", "mythos-5"], { input: 10, output: 50 }],
  [["opus-5-6", "opus-5-5"], { input: 4, output: 20, cacheRead: 0.2 }],
  [["opus-5", "opus-4-8", "opus-4-7", "opus-4-6", "opus-4-5"], { input: 5, output: 25 }],
  [["sonnet-5-6", "sonnet-5-5"], { input: 2, output: 10, cacheRead: 0.1 }],
  [["sonnet-5"], { input: 2, output: 10 }],
  [["sonnet-4-6", "sonnet-4-5"], { input: 3, output: 15 }],
  [["haiku-5-5"], { input: 0.1, output: 0.5, long: { over: 100_000, multiplier: 5 } }],
  [["haiku-4-5"], { input: 1, output: 5 }],
];

const tokens = z.number().nonnegative();
const usageSchema = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_creation_input_tokens: tokens.nullish(),
  cache_read_input_tokens: tokens.nullish(),
  cache_creation: z.object({ ephemeral_1h_input_tokens: tokens.nullish() }).nullish(),
  inference_geo: z.string().nullish(),
});

export type Usage = z.infer<typeof usageSchema>;

export function listPriceOf(model: string): Price | null {
  return PRICES.find(([models]) => models.includes(familyOf(model) ?? ""))?.[1] ?? null;
}

export function halvePrice({ input, output, cacheRead = input / 10, ...rest }: Price): Price {
  return { ...rest, input: input / 2, output: output / 2, cacheRead: cacheRead / 2 };
}

/** Null if a reply has no usage. */
export function usageIn(reply: { usage?: unknown } | null): Usage | null {
  return usageSchema.safeParse(reply?.usage).data ?? null;
}

/** The last event of a streamed reply repeats the token counts, with 0 or null for those that it does not know. */
export function mergeUsage(usage: Usage | null, counts: unknown): Usage | null {
  const known = Object.entries(counts ?? {}).filter(([, count]) => count);
  return usageIn({ usage: { ...usage, ...Object.fromEntries(known) } });
}

export function costOf({ input, output, cacheRead = input / 10, long }: Price, usage: Usage): number {
  const [written, read] = [usage.cache_creation_input_tokens ?? 0, usage.cache_read_input_tokens ?? 0];
  const multiplier = long && usage.input_tokens + written + read > long.over ? long.multiplier : 1;
  const forAnHour = Math.min(written, usage.cache_creation?.ephemeral_1h_input_tokens ?? 0);
  const writing = CACHE_WRITE.short * (written - forAnHour) + CACHE_WRITE.long * forAnHour;
  const inputUsd = (usage.input_tokens + writing) * input + read * cacheRead;
  const regionFactor = usage.inference_geo === "us" ? US_ONLY_FACTOR : 1;
  return (regionFactor * multiplier * (inputUsd + usage.output_tokens * output)) / MILLION;
}

export function priceOfTokens(price: Price | null, input: number, output: number): number | null {
  return price && costOf(price, { input_tokens: input, output_tokens: output });
}
