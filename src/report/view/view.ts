// What a report shows of a run of any kind. HTML, Markdown and JUnit are all drawn from this.
import type { CaseResult, Finding, Gate, RunHeader, Score, Taking } from "../../core/documents.js";
import type { Route } from "../../core/takings.js";
import type { Comparison } from "../scores.js";
import type { Verdict } from "../verdicts.js";

/** The two are equal for a description that is only shown. */
export interface Edit {
  title: string;
  before: string;
  after: string;
}

export interface SkillRow {
  name: string;
  description: string;
  score: Score | null;
  before: Score | null;
  cases: number;
  /** What its search came to. */
  note: string | null;
}

export interface CaseRow {
  skill: string;
  /** Its side of the split, or "borrowed". */
  side: string | null;
  /** The result that counts. */
  result: CaseResult;
  /** One for each of `columns`, or null where that description did not meet the case. */
  results: (CaseResult | null)[];
  change: "fixed" | "broken" | null;
  route: Route | null;
}

export interface Table {
  title: string;
  head: string[];
  /** The tone is for the cell under "Result". */
  rows: { cells: string[]; tone: Verdict["tone"] }[];
  note?: string;
}

export interface Test {
  name: string;
  /** The element of JUnit that says why it did not pass. */
  fault: "failure" | "error" | "skipped" | null;
  message: string;
  lines?: readonly string[];
}

export interface Content {
  subject: string;
  edits: Edit[];
  comparisons: Comparison[];
  /** Empty unless there are several. With --against, the siblings that were tried. */
  skills: SkillRow[];
  searches: Finding[];
  takings: Taking[];
  columns: string[];
  /** Those that need a look come first. */
  cases: CaseRow[];
  /** Only `contract`, `behavior` and `calls` have these two, and nothing else but a subject. */
  tables: Table[];
  tests: (Test & { suite: string })[];
}

export interface View extends Content {
  title: string;
  verdict: Verdict;
  /** Null if there was nothing to run. */
  run: Pick<RunHeader, "agent" | "rehearsal" | "status"> | null;
  /** Failed first. */
  gates: Gate[];
  facts: [label: string, text: string][];
  warnings: string[];
}

export const REHEARSAL =
  "This is a rehearsal on the local agent, which matches topics. It is not Claude or any other real agent.";
