import { createRequire } from "node:module";

const PARTS = ["@huggingface/tokenizers", "onnxruntime-web", "onnxruntime-web/ort-wasm-simd-threaded.wasm"];
/** A module that only declares a function which returns a 128-bit vector. */
const USES_SIMD = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123);
/** What onnxruntime asks for, in pages. Only addresses are reserved, which `ulimit -v` can forbid. */
const MEMORY = { initial: 1, maximum: 65_536, shared: true };

// Node's types leave it out, and `node --jitless` has none.
declare const WebAssembly:
  | { validate(module: Uint8Array): boolean; Memory: new (size: typeof MEMORY) => unknown }
  | undefined;

/** Throws if no model can run here. Finding that out by starting one takes over a second. */
export function checkRuntime(): void {
  if (typeof WebAssembly === "undefined" || !WebAssembly.validate(USES_SIMD))
    throw new Error("this Node has no WebAssembly with SIMD");
  new WebAssembly.Memory(MEMORY);
  const { resolve } = createRequire(import.meta.url);
  for (const part of PARTS) {
    try {
      resolve(part);
    } catch {
      throw new Error(`${part} is not installed`);
    }
  }
}
