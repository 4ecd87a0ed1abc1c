import type { Gate } from "../core/documents.js";
import { isUndecided } from "../core/evidence.js";
import { groupedBy } from "../core/grouping.js";
import { providerText } from "../core/text.js";
import { type Markup, markup as xml } from "./markup.js";
import { whatHappened } from "./scores.js";
import { lostTraceText } from "./traces.js";
import { gateTitle } from "./verdicts.js";
import { expectationText, outcomeText } from "./view/case-rows.js";
import type { CaseRow, Test, View } from "./view/view.js";

interface Suite {
  name: string;
  facts: View["facts"];
  tests: Test[];
}

/** A suite for each skill with a test for each case, and a suite of the checks. */
export function junitReport(views: readonly View[]): string {
  const suites = views.flatMap((view) => suitesOf(view, views.length > 1));
  return xml`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="triggerfit" ${counts(suites.flatMap(({ tests }) => tests))}>
${suites.map(suiteXml)}</testsuites>`.source;
}

function suitesOf({ cases, tests, gates, facts, run, verdict }: View, isOneOfSeveral: boolean): Suite[] {
  if (!run) return [];
  const unfinished: Test[] =
    run.status === "complete"
      ? []
      : [{ name: "the run is complete", fault: "error", message: verdict.meaning }];
  const suffix = isOneOfSeveral ? ` on ${providerText(run.agent)}` : "";
  return [
    ...[...groupedBy(cases, ({ skill }) => skill)].map(([name, rows]) => ({
      name,
      tests: rows.map(caseTest),
    })),
    ...[...groupedBy(tests, ({ suite }) => suite)].map(([name, own]) => ({ name, tests: own })),
    { name: "triggerfit checks", tests: [...unfinished, ...gates.map(gateTest)] },
  ].flatMap(({ name, tests }) => (tests.length > 0 ? { name: name + suffix, facts, tests } : []));
}

function caseTest({ result }: CaseRow): Test {
  const { outcome, query } = result;
  return {
    name: `${expectationText(result)}: ${query}`,
    fault: outcome === "correct" ? null : outcome === "unscored" ? "error" : "failure",
    message: `${outcomeText(result)} (${whatHappened(result)})`,
    lines: [lostTraceText(result)].filter(Boolean),
  };
}

function gateTest(gate: Gate): Test {
  const faults = { passed: null, failed: "failure", skipped: "skipped" } as const;
  return {
    name: gateTitle(gate),
    fault: isUndecided(gate) ? "error" : faults[gate.status],
    message: gate.detail,
    lines: gate.cases,
  };
}

function suiteXml({ name, facts, tests }: Suite): Markup {
  const properties = facts.map(
    ([label, text]) => xml`      <property name="${label.toLowerCase()}" value="${text}"/>\n`,
  );
  return xml`  <testsuite name="${name}" ${counts(tests)}>
    <properties>
${properties}    </properties>
${tests.map((test) => testXml(name, test))}  </testsuite>
`;
}

function testXml(suite: string, { name, fault, message, lines = [] }: Test): Markup {
  const opening = xml`    <testcase classname="${suite}" name="${name}"`;
  if (!fault) return xml`${opening}/>\n`;
  return xml`${opening}><${fault} message="${message}">${lines.map((line) => xml`${line}\n`)}</${fault}></testcase>\n`;
}

function counts(tests: readonly Test[]): Markup {
  const count = (wanted: Test["fault"]): number => tests.filter(({ fault }) => fault === wanted).length;
  return xml`tests="${tests.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
}
