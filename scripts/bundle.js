// Bundles our own modules for the command line, which starts sooner from a few files than from hundreds.
// No library goes in: each runs from the user's node_modules, where an update reaches it.
import { build } from "esbuild";

await build({
  entryPoints: { main: "dist/cli/main.js" },
  outdir: "dist/bundle",
  bundle: true,
  packages: "external",
  // Each command and agent is still loaded only when it is used.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: "warning",
});
