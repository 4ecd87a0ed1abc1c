import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** package.json maps the names with a # to files in dist. */
const PARTS = ["@huggingface/tokenizers", "#onnxruntime", "#onnxruntime-wasm"];
/** A module that only declares a function which returns a 128-bit vector. */
const USES_SIMD = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123);
const LINUX_LIMITS = "/proc/self/limits";

// Node's types leave it out, and `node --jitless` has none.
declare const WebAssembly: { validate(module: Uint8Array): boolean } | undefined;

/** Whether nothing is known to stand in a model's way. Finding that out by starting one takes over a second. */
export function runtimeLooksFit(): boolean {
  if (typeof WebAssembly === "undefined") return false;
  return WebAssembly.validate(USES_SIMD) && PARTS.every(isInstalled) && !addressesAreLimited();
}

function isInstalled(part: string): boolean {
  try {
    createRequire(import.meta.url).resolve(part);
    return true;
  } catch {
    return false;
  }
}

/** WebAssembly reserves 10 GB of addresses, which `ulimit -v` can forbid. */
function addressesAreLimited(): boolean {
  return existsSync(LINUX_LIMITS) && /^Max address space +\d/m.test(readFileSync(LINUX_LIMITS, "utf8"));
}
