import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, parsersIn } from "../../support/fuzz.js";
import { project } from "../../support/project.js";

test("every parser reads its sound texts, and reads or refuses damaged ones without a crash", async () => {
  for (const { name, samples, read } of parsersIn(project().dir)) {
    for (const sample of samples) expect.soft(await read(sample), sample).toBe("read");
    await fc.assert(
      fc.asyncProperty(damaged(samples, 50), async (text) => {
        expect(await read(text), name).toMatch(/^(read|refused)$/);
      }),
      { numRuns: 60 },
    );
  }
});
