import fc from "fast-check";
import { expect, test } from "vitest";
import { LineSplitter } from "#src/io/read-lines.js";

const LONGEST = 24;

test("the lines are the same wherever the chunks end, and a long one gives only its start", () => {
  const line = fc.string({ unit: fc.constantFrom(..."a{ \ré技😀"), maxLength: 16 });
  fc.assert(
    fc.property(
      fc.array(line, { minLength: 1 }),
      fc.infiniteStream(fc.integer({ min: 1, max: 60 })),
      (lines, sizes) => {
        const bytes = Buffer.from(lines.join("\n"));
        const splitter = new LineSplitter(LONGEST);
        const found = [];
        for (let start = 0; start < bytes.length; ) {
          const chunk = Buffer.from(bytes.subarray(start, start + sizes.next().value));
          start += chunk.length;
          found.push(...splitter.push(chunk));
          chunk.fill("#");
        }
        expect([...found, splitter.end()]).toEqual(
          lines.map((text) => ({
            text: Buffer.from(text).toString("utf8", 0, LONGEST),
            isTooLong: Buffer.byteLength(text) > LONGEST,
          })),
        );
      },
    ),
    { numRuns: 500 },
  );
});
