// Copies the part of onnxruntime-web that we run into dist/onnxruntime. It takes 4 MB, and the package 144 MB.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const OUT = "dist/onnxruntime";
const NAME = "ort-wasm-simd-threaded";
const { resolve } = createRequire(import.meta.url);

await build({
  entryPoints: { index: "onnxruntime-web" },
  outdir: OUT,
  // This takes in onnxruntime-common, its other half.
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
});
// The runtime looks for its loader beside itself.
copyFileSync(resolve(`onnxruntime-web/${NAME}.mjs`), join(OUT, `${NAME}.mjs`));
// Compressed, the WebAssembly takes 11 MB less of an install.
writeFileSync(join(OUT, `${NAME}.wasm.gz`), gzipSync(readFileSync(resolve(`onnxruntime-web/${NAME}.wasm`))));
// Its package has no file with the licence.
copyFileSync("scripts/onnxruntime-license.txt", join(OUT, "LICENSE"));
