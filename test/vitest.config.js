import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { SlowFirst } from "./support/sequencer.js";

export default defineConfig({
  // The limit only catches hangs. Speed is measured in bench/.
  test: {
    // Tests wait on servers and retries, so one worker more keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowFirst },
    include: ["test/**/*.test.js"],
    testTimeout: 120_000,
    setupFiles: ["test/support/setup.js"],
  },
});
