import { messageOf } from "../core/errors.js";

/** How llama.cpp, vLLM and others refuse a prompt that does not fit. */
const TOO_LONG = /context[ _](?:size|length|window)/i;

/** Asks with the full prompt, and again with a short one if the model's context window is too small. */
export async function askWithinContext<T>(askFull: () => Promise<T>, askShort: () => Promise<T>): Promise<T> {
  try {
    return await askFull();
  } catch (error) {
    if (!TOO_LONG.test(messageOf(error))) throw error;
    return askShort();
  }
}
