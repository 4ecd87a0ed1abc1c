import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { SlowFirst } from "./support/sequencer.js";

// These limits only catch hangs, and are far above vitest's own: on a busy disk, deleting an installed
// package can take over 10 seconds. Speed is measured in bench/.
const HANG_MS = 120_000;

const tier = (name, folder = name, env = {}) => ({
  extends: true,
  test: { name, include: [`test/${folder}/**/*.test.js`], env },
});

export default defineConfig({
  // package.json maps #src to the compiled files, for the benchmarks. Tests need no build to import it.
  resolve: { alias: { "#src": fileURLToPath(new URL("../src", import.meta.url)) } },
  test: {
    projects: [
      tier("unit"),
      tier("cli", "cli", { REUSE_PROCESSES: "1" }),
      tier("cli-new-processes", "cli"),
      tier("slow"),
    ],
    // Tests wait on servers and retries, so one worker more keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
    // A worker loads vitest and the sources once, not for each file. So a test must undo any change to a global.
    isolate: false,
    sequence: { sequencer: SlowFirst },
    testTimeout: HANG_MS,
    hookTimeout: HANG_MS,
    teardownTimeout: HANG_MS,
    setupFiles: ["test/support/setup.js"],
    coverage: { include: ["src/**/*.ts"], reporter: ["text-summary", "html"] },
  },
});
