import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { SlowFirst } from "./support/sequencer.js";

// These limits only catch hangs, and are far above vitest's own: on a busy disk, deleting an installed
// package can take over 10 seconds. Speed is measured in bench/.
const HANG_MS = 120_000;

export default defineConfig({
  test: {
    // Tests wait on servers and retries, so one worker more keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowFirst },
    include: ["test/**/*.test.js"],
    testTimeout: HANG_MS,
    hookTimeout: HANG_MS,
    teardownTimeout: HANG_MS,
    setupFiles: ["test/support/setup.js"],
  },
});
