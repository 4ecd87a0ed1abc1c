// Bundles the compiled command line into dist/bundle. Loading its 300 modules one by one took half of each start.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const OUT = "dist/bundle";

const { metafile } = await build({
  // The embedder looks for worker.js beside itself.
  entryPoints: { main: "dist/cli/main.js", worker: "dist/agents/local/worker.js" },
  outdir: OUT,
  bundle: true,
  // Each command and agent is still loaded only when it is used.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // jsonc-parser's "main" finds its parts at run time.
  mainFields: ["module", "main"],
  // The model's runtime finds its own files. The others are large, and few commands load them.
  external: ["onnxruntime-web", "@huggingface/tokenizers", "undici", "ajv", "ajv-formats", "tap-parser"],
  // CommonJS libraries ask for Node's own modules with `require`.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  logLevel: "warning",
});

const libraries = Object.keys(metafile.inputs).flatMap(
  (path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
);
const notices = [...new Set(libraries)].sort().map((folder) => {
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map(read);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
});
writeFileSync(join(OUT, "LICENSES.txt"), notices.join(`\n\n${"-".repeat(80)}\n\n`));
