import { defineConfig } from "vitest/config";

export default defineConfig({
  // The limit only catches hangs. Speed is measured in bench/.
  test: {
    maxWorkers: "100%",
    include: ["test/**/*.test.js"],
    testTimeout: 120_000,
    setupFiles: ["test/support/setup.js"],
  },
});
