// A report in JUnit's XML, which CI systems show as tests.

import { isUndecided } from "../core/gates/undecided.js";
import type { Gate } from "../core/schema/documents.js";
import { totalDurationMs } from "../core/scoring/usage.js";
import { groupBy } from "../util/group-by.js";
import { formatProvider } from "../util/text.js";
import { type Markup, markup as xml } from "./markup.js";
import { formatExpectation, formatOutcomeWithTrials } from "./model/format/cases.js";
import { formatGateTitle } from "./model/format/gates.js";
import { formatFailureTrace } from "./model/format/traces.js";
import type { CaseRow, RunReport, TestResult } from "./model/report.js";
import { GATE_STATUSES } from "./model/statuses.js";

const GATES_SUITE = "triggerfit checks";

interface JunitSuite {
  name: string;
  startedAt: string;
  durationMs: number | undefined;
  metadata: RunReport["metadata"];
  tests: TestResult[];
}

/** Each skill is a suite, with a test for each case. The gates are one more suite. */
export function renderJunit(reports: readonly RunReport[]): string {
  const suites = reports.flatMap((report) => buildSuites(report, reports.length > 1));
  // The report on a whole change names one of its runs a second time.
  const runs = [...new Map(reports.flatMap(({ run }) => (run ? [[run.id, run]] : []))).values()];
  return xml`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="triggerfit" ${renderCounts(suites.flatMap(({ tests }) => tests))}${renderTime(totalDurationMs(runs))}>
${suites.map(renderSuite)}</testsuites>`.source;
}

function buildSuites(report: RunReport, showAgent: boolean): JunitSuite[] {
  const { cases, tests, gates, metadata, run, verdict } = report;
  if (!run) return [];
  const incomplete: TestResult[] =
    run.status === "complete"
      ? []
      : [{ suite: GATES_SUITE, name: "the run is complete", status: "error", message: verdict.meaning }];
  const suffix = showAgent ? ` on ${formatProvider(run.agent)}` : "";
  const toSuites = (list: TestResult[], durationMs?: number): JunitSuite[] => {
    const bySuite = groupBy(list, ({ suite }) => suite);
    return [...bySuite].map(([name, own]) => ({
      name: name + suffix,
      startedAt: run.startedAt,
      // Trials run side by side, so the time of one case, or of one skill among several, is not known.
      durationMs: bySuite.size === 1 ? durationMs : undefined,
      metadata,
      tests: own,
    }));
  };
  return [
    ...toSuites([...cases.map(buildCaseTest), ...tests], run.durationMs),
    ...toSuites([...incomplete, ...gates.map(buildGateTest)]),
  ];
}

function buildCaseTest({ skill, result }: CaseRow): TestResult {
  const { outcome, query } = result;
  return {
    suite: skill,
    name: `${formatExpectation(result)}: ${query}`,
    status: outcome === "correct" ? "passed" : outcome === "unscored" ? "error" : "failure",
    message: formatOutcomeWithTrials(result),
    details: [formatFailureTrace(result)].filter(Boolean),
  };
}

function buildGateTest(gate: Gate): TestResult {
  return {
    suite: GATES_SUITE,
    name: formatGateTitle(gate),
    status: isUndecided(gate) ? "error" : GATE_STATUSES[gate.status].testStatus,
    message: gate.detail,
    details: gate.cases,
  };
}

function renderSuite({ name, startedAt, durationMs, metadata, tests }: JunitSuite): Markup {
  const properties = metadata.map(
    ([label, text]) => xml`      <property name="${label.toLowerCase()}" value="${text}"/>\n`,
  );
  return xml`  <testsuite name="${name}" ${renderCounts(tests)}${renderTime(durationMs)} timestamp="${formatTimestamp(startedAt)}">
    <properties>
${properties}    </properties>
${tests.map((test) => renderTest(name, test))}  </testsuite>
`;
}

function renderTest(suiteName: string, { name, status, message, details = [] }: TestResult): Markup {
  const opening = xml`    <testcase classname="${suiteName}" name="${name}"`;
  if (status === "passed") return xml`${opening}/>\n`;
  return xml`${opening}><${status} message="${message}">${details.map((line) => xml`${line}\n`)}</${status}></testcase>\n`;
}

function renderTime(durationMs: number | undefined): Markup | false {
  return durationMs !== undefined && xml` time="${(durationMs / 1000).toFixed(3)}"`;
}

/** In UTC. JUnit's schema allows neither a fraction nor a zone. */
function formatTimestamp(iso: string): string {
  return iso.replace(/(?:\.\d+)?Z$/, "");
}

function renderCounts(tests: readonly TestResult[]): Markup {
  const count = (wanted: TestResult["status"]): number =>
    tests.filter(({ status }) => status === wanted).length;
  return xml`tests="${tests.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
}
