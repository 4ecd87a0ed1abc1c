import { groupedBy } from "../../core/grouping.js";
import type { LayerDocument, Lift, Skip } from "../../core/layer-documents.js";
import { firstNames, plural } from "../../core/text.js";
import type { Verdict } from "../verdicts.js";
import type { Content, Table, Test } from "../view/view.js";

/** What every format shows of a run of `contract`, `behavior` or `calls`. */
export type Sheet = Pick<Content, "subject" | "tables" | "tests"> & { verdict: Verdict };

/** Failures come first, so that a list that is cut keeps them. */
export const RESULTS = {
  fail: { order: 0, tone: "bad", fault: "failure" },
  unscored: { order: 1, tone: "unsure", fault: "error" },
  "expected-failure": { order: 2, tone: "unsure", fault: "skipped" },
  pass: { order: 3, tone: "good", fault: null },
  skip: { order: 4, tone: "plain", fault: "skipped" },
} as const satisfies Record<string, { order: number; tone: Verdict["tone"]; fault: Test["fault"] }>;

export function failuresFirst<T extends { status: keyof typeof RESULTS }>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => RESULTS[a.status].order - RESULTS[b.status].order);
}

export const figure = (value: number | null | undefined): string => value?.toFixed(2) ?? "-";

export function liftText(lift: Lift | null | undefined): string {
  if (!lift) return "-";
  const [value, low, high] = [lift.value, ...lift.interval].map((one) =>
    one.toFixed(2).replace("-0.00", "0.00"),
  );
  return `${lift.value > 0 ? "+" : ""}${value} (${low} to ${high})`;
}

export function subjectOf(names: readonly (string | null)[]): string {
  const [only, ...others] = new Set(names);
  return others.length > 0 ? plural(others.length + 1, "skill") : (only ?? "the plugin");
}

/** One row a reason. */
export function skippedTable(skipped: readonly Skip[]): Table {
  const hasSeveralSkills = new Set(skipped.map(({ skill }) => skill)).size > 1;
  const nameOf = ({ skill, name }: Skip): string =>
    hasSeveralSkills && skill && skill !== name ? `${skill}: ${name}` : name;
  return {
    title: "Skipped",
    head: ["Not checked", "Reason"],
    rows: [...groupedBy(skipped, ({ reason }) => reason)].flatMap(([reason, all]) => {
      // Whole skills and case folders come by the hundred.
      const areWhole = all.every(({ skill, name }) => skill === null || skill === name);
      const names = areWhole ? [firstNames(all.map(nameOf), 12)] : all.map(nameOf);
      return names.map((name) => ({ cells: [name, reason], tone: "plain" as const }));
    }),
  };
}

/** `tally` says what came of the checks, and `finding` what the scores show. */
export function verdictWith(
  { status, ok, skipped, stoppedBy, usage }: LayerDocument,
  tally: string,
  finding = "",
): Verdict {
  const left = skipped.length > 0 ? `Not checked, and so not passed: ${skipped.length}.` : "";
  if (status === "complete")
    return {
      tone: ok ? "good" : "bad",
      headline: ok ? "passed" : "failed",
      meaning: [tally, finding, left].filter(Boolean).join(" "),
    };
  const cause = stoppedBy
    ? "The run stopped early"
    : status === "failed" && usage.errors === 0
      ? "Nothing could be checked"
      : "Too many cases are unscored";
  return {
    tone: "unsure",
    headline: "no result",
    meaning: `${cause}, so nothing is concluded. ${left}`.trim(),
  };
}
