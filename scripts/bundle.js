// Bundles our own modules for the command line, which starts sooner from a few files than from hundreds.
// No library goes in: each runs from the user's node_modules, where an update reaches it.
import { build } from "esbuild";

/** Libraries with a CommonJS build. Node loads these sooner with `require` than with `import`. */
const COMMON_JS =
  /^(@anthropic-ai\/sdk|cli-progress|commander|csv-parse|diff|ignore|jsonc-parser|seedrandom|undici|yaml|zod)(\/|$)/;

/** Turns the import of such a library into a `require` of the installed copy. */
const requireLibraries = {
  name: "require-libraries",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: COMMON_JS }, ({ path, namespace }) =>
      namespace === "require" ? { path, external: true } : { path, namespace: "require" },
    );
    onLoad({ filter: /./, namespace: "require" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

await build({
  entryPoints: { main: "dist/cli/main.js" },
  outdir: "dist/bundle",
  bundle: true,
  packages: "external",
  plugins: [requireLibraries],
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
  // Each command and agent is still loaded only when it is used.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: "warning",
});
