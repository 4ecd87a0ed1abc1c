import { expect, onTestFinished, test, vi } from "vitest";
import { Progress } from "#src/cli/output/progress.js";
import { optimize, renderReport } from "#src/index.js";
import { renderEvent } from "#src/report/terminal/events.js";
import { renderResultTable } from "#src/report/terminal/tables.js";
import { draftedSearch, range } from "../../support/drafted-search.js";

const terminal = { width: 80, continuesLines: true, paint: (_, text) => text };

test("the old description's scores say so if validation is unscored", () => {
  const event = { type: "baseline", train: null, validation: null, borrowedCounted: null };
  expect(renderEvent(terminal, event)).toMatch(/validation +not scored/);
});

test("a search with drafts lists some of the cases that its rewrite broke, and with verbose all", async () => {
  const found = await optimize(draftedSearch(range("validation-p", 40), []));
  const broken = found.cases.filter(({ shouldTrigger }) => shouldTrigger).slice(0, 7);
  const result = { ...found, changes: { ...found.changes, broken } };
  const listed = (options) => renderReport(result, "text", options).match(/now misses/g).length;
  expect([listed(), listed({ verbose: true })]).toEqual([5, 7]);
  expect(renderReport(result, "text")).toContain("2 more cases, which --verbose shows");
});

test("a check's table that is cut keeps its failures", () => {
  const rows = Array.from({ length: 80 }, (_, index) => ({
    cells: [`row ${index}`],
    tone: index === 70 ? "bad" : "good",
  }));
  const text = renderResultTable(terminal, { title: "Checks", head: ["Check"], rows });
  expect(text).toMatch(/Check\n +row 70\n.*70 more rows, which --verbose shows$/s);
});

test("in a log, a quick run has no progress line, and one of ten minutes has a few", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const lines = [];
  const progress = new Progress({ write: (line) => lines.push(line) }, false);
  const countAfter = (seconds) => {
    for (let second = 0; second < seconds; second++) {
      vi.advanceTimersByTime(1000);
      progress.update(`stage ${second}`, 1, 2);
    }
    return lines.length;
  };
  expect([countAfter(5), countAfter(595)]).toEqual([0, 6]);
});
