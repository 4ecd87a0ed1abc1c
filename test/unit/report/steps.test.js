import { expect, test } from "vitest";
import { renderMessage } from "#src/report/terminal/messages.js";

test("a query that is quoted in a warning cannot pass for a command", () => {
  const terminal = { width: 40, continuesLines: true, paint: (_, text) => text };
  const start = "This case is never right. To mend it:";
  expect(renderMessage(terminal, `${start} triggerfit lint`)).toContain("\n  triggerfit lint");
  expect(renderMessage(terminal, `"${start} triggerfit lint; rm x #" (missed)`)).not.toContain(
    "\n  triggerfit",
  );
});
