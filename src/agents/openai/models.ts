import { z } from "zod";
import { requestJson, type Server } from "./http.js";

const WAIT_MS = 10_000;

// llama.cpp's `meta` has the size of the weights, which tells two files of one name apart.
// vLLM's `max_model_len` is the context, in tokens.
const listing = z.object({
  data: z.array(
    z.object({ id: z.string(), meta: z.unknown().optional(), max_model_len: z.unknown().optional() }),
  ),
});

export type ServedModel = z.infer<typeof listing>["data"][number];

/** The models that the server says it has, or why it does not say. It costs nothing. */
export async function servedModels(server: Server, signal: AbortSignal): Promise<ServedModel[] | Error> {
  const limited = AbortSignal.any([signal, AbortSignal.timeout(WAIT_MS)]);
  try {
    for await (const { json } of requestJson(server, "models", null, limited)) {
      const models = listing.safeParse(json).data?.data;
      if (models) return models;
    }
    return new Error("the server's answer is no list of models.");
  } catch (error) {
    signal.throwIfAborted();
    return error as Error;
  }
}
