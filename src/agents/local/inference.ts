import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "#onnxruntime";
import type { ModelFiles } from "./model-files.js";
import { type Embed, normalizedSum } from "./vectors.js";

/** The length that all-MiniLM-L6-v2 is meant for; the rest of a text is not read. */
const MAX_TOKENS = 256;
/** Room to unpack the runtime in one piece. Joining smaller pieces would take twice the memory. */
const WASM_BYTES = 16_000_000;

/**
 * Mean-pooled sentence embeddings, computed in WebAssembly so that no native add-on is installed.
 * It blocks its thread, and calls must not overlap.
 */
export async function loadInference(files: ModelFiles): Promise<Embed> {
  // Texts are too short to share between threads. Each thread gets texts of its own.
  env.wasm.numThreads = 1;
  const compressed = readFileSync(new URL(import.meta.resolve("#onnxruntime-wasm")));
  const wasm = gunzipSync(compressed, { chunkSize: WASM_BYTES });
  env.wasm.wasmBinary = wasm;
  env.logLevel = "fatal";
  const parse = (file: Uint8Array): object => JSON.parse(new TextDecoder().decode(file));
  const tokenizer = new Tokenizer(parse(files.tokenizer), parse(files.tokenizerConfig));
  const session = await InferenceSession.create(files.weights, { logSeverityLevel: 4 });
  // The runtime has compiled these 15 MB, and would keep them. A transfer takes them from it.
  structuredClone(wasm.buffer, { transfer: [wasm.buffer] });

  // One text at a time: a quantized model's output depends on what else is in the batch.
  return async (text) => {
    const all: number[] = tokenizer.encode(text).ids;
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
    const inputs = { input_ids: ids, attention_mask: ids.map(() => 1), token_type_ids: ids.map(() => 0) };
    const feeds = Object.entries(inputs)
      .filter(([name]) => session.inputNames.includes(name))
      .map(([name, values]) => [
        name,
        new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]),
      ]);
    const [hidden] = Object.values(await session.run(Object.fromEntries(feeds)));
    const width = hidden?.dims[2];
    if (!width || !(hidden.data instanceof Float32Array)) throw new Error("it gives no token embeddings");
    const { data } = hidden;
    return normalizedSum(ids.map((_, token) => data.subarray(token * width, (token + 1) * width)));
  };
}
