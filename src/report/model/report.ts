// The model of a report: what is shown of a run of any kind, whatever the format.

import type { Gate, RunHeader } from "../../core/schema/documents.js";
import type { CaseResult, Misroute, Score } from "../../core/schema/scores.js";
import type { SearchFinding } from "../../core/schema/search.js";
import type { Route } from "../../core/scoring/misroutes.js";

/** Whether something is good news. Each format has its own colour or mark for it. */
export type Tone = "good" | "bad" | "unsure" | "plain";

/** The conclusion of a run, in the same words for every format. */
export interface ReportVerdict {
  tone: Tone;
  /** A word or two, such as "passed". */
  headline: string;
  /** Whole sentences that explain the headline. */
  meaning: string;
}

export interface DescriptionText {
  /** Such as "Old" or "New". */
  label: string;
  /** Empty for a skill that was added or removed. */
  text: string;
  /** Whether the reader may want to take it, and so to copy it. */
  isOffered: boolean;
}

/** The descriptions of one skill, each to be shown whole. */
export interface DescriptionSet {
  skill: string;
  texts: DescriptionText[];
}

export interface NextCommand {
  purpose: string;
  command: string;
}

export interface ScoreColumn {
  title: string;
  score: Score | null;
}

/** Scores to be read side by side. */
export interface ScoreComparison {
  title: string;
  note: string | null;
  columns: ScoreColumn[];
}

export interface SkillRow {
  name: string;
  description: string;
  score: Score | null;
  before: Score | null;
  cases: number;
  /** The verdict of the skill's search, or why it was skipped. */
  note: string | null;
}

export interface CaseRow {
  skill: string;
  /** The groups that the case is in, such as "held-out" and "drafted". */
  groups: string[];
  /** The result that decides whether the case passed. */
  result: CaseResult;
  /** One for each of `caseColumns`. Null where the case was not tried with that description. */
  results: (CaseResult | null)[];
  change: "fixed" | "broken" | null;
  /** Null unless the request went to the wrong skill, or to none. */
  route: Route | null;
}

export interface ResultRow {
  cells: string[];
  /** The tone of the cell in the column "Result". */
  tone: Tone;
}

export interface ResultTable {
  title: string;
  head: string[];
  rows: ResultRow[];
  note?: string;
}

/** One test, as a CI system counts them. */
export interface TestResult {
  suite: string;
  name: string;
  /** All but "passed" are the names of JUnit's elements. */
  status: "passed" | "failure" | "error" | "skipped";
  message: string;
  details?: readonly string[];
}

/** The parts of a report that depend on the kind of run. A list is empty where that kind has nothing to show. */
export interface ReportContent {
  /** A skill's name, or a count such as "3 skills". */
  subject: string;
  verdict: ReportVerdict;
  descriptions: DescriptionSet[];
  /** The commands that write those descriptions. Empty where `apply` would refuse. */
  applyCommands: NextCommand[];
  comparisons: ScoreComparison[];
  /** How many comparisons, from the first, are shown with the verdict. */
  keyComparisonCount: number;
  /** Empty unless there are several skills. With --against, these are the siblings that were tried. */
  skills: SkillRow[];
  searches: SearchFinding[];
  misroutes: Misroute[];
  /** The title of each description that the cases were tried with. */
  caseColumns: string[];
  /** The description that outcomes and misroutes are counted with, such as "the new description". */
  countedWith: string;
  /** Sentences that say how the cases are counted. */
  caseNotes: string[];
  /** The cases that need attention come first. */
  cases: CaseRow[];
  /** The results of a check: `contract`, `behavior` or `calls`. For another run, its installed rivals. */
  tables: ResultTable[];
  /** The same results, as tests that pass or fail. */
  tests: TestResult[];
}

export interface RunReport extends ReportContent {
  title: string;
  /** Null if there was nothing to run. */
  run: Pick<RunHeader, "agent" | "durationMs" | "id" | "rehearsal" | "startedAt" | "status"> | null;
  /** The failed gates come first. */
  gates: Gate[];
  /** The agent, the cost, the run's id and the like. */
  metadata: [label: string, text: string][];
  warnings: string[];
}

export const EMPTY_SECTIONS: Omit<ReportContent, "subject" | "verdict"> = {
  descriptions: [],
  applyCommands: [],
  comparisons: [],
  keyComparisonCount: 1,
  skills: [],
  searches: [],
  misroutes: [],
  caseColumns: [],
  countedWith: "",
  caseNotes: [],
  cases: [],
  tables: [],
  tests: [],
};

export const ROUNDS_NOTE =
  "Each round tries candidates on the train cases, and the best of them on the validation cases. No figure here counts a held-out case.";

/** A report may be read on another machine, so its commands name a run by its id and hold no path. */
export const WHERE_TO_APPLY =
  "Run it in the folder where the run was made. If you gave --out there, give it again.";
