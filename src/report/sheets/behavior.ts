import { groupedBy } from "../../core/grouping.js";
import type { BehaviorCase, BehaviorCheck, BehaviorResult, Summary } from "../../core/layer-documents.js";
import { dollars, plural } from "../../core/text.js";
import type { Table } from "../view/view.js";
import { failuresFirst, figure, liftText, RESULTS, type Sheet, subjectOf, verdictWith } from "./parts.js";

export function behaviorSheet(document: BehaviorResult): Sheet {
  const { skills, overall, settings } = document;
  const cases = failuresFirst(document.cases);
  const subject = subjectOf(cases.map(({ skill }) => skill));
  const namesakes = groupedBy(cases, ({ skill, name }) => `${skill} ${name}`);
  const label = ({ skill, name, file }: BehaviorCase): string => {
    if ((namesakes.get(`${skill} ${name}`)?.length ?? 0) > 1) return `${name} (${file})`;
    return skill && skill !== subject ? `${skill}: ${name}` : name;
  };
  const scored = cases.filter(({ lift }) => lift);
  const passed = scored.filter(({ status }) => status === "pass").length;
  const ofCases: Table = {
    title: "Cases",
    head: ["Case", "Result", "With", "Without", "Lift (95%)", "Fired", "Cost"],
    rows: cases.map((one) => ({
      cells: [
        one.guardingOnly ? `${label(one)} (guarding only)` : label(one),
        one.status,
        figure(one.with.score),
        figure(one.without.score),
        liftText(one.lift),
        one.lift ? `${one.fired}/${one.with.runs}` : "-",
        one.status === "skip" ? "-" : dollars(one.costUsd),
      ],
      tone: RESULTS[one.status].tone,
    })),
    ...(scored.some(({ guardingOnly }) => guardingOnly) && {
      note: "Guarding only: it scores alike without the skill, so it shows no help from it.",
    }),
  };
  const ofChecks: Table = {
    title: "Checks",
    head: ["Case", "Check", "With", "Without", "Lift (95%)"],
    rows: scored.flatMap((one) =>
      one.checks.map((check, index) => checkRow(index === 0 ? label(one) : "", check)),
    ),
  };
  const ofFailures: Table = {
    title: "Failed with the skill",
    head: ["Case", "Check and cause"],
    rows: scored.flatMap((one) =>
      failuresIn(one).map((text) => ({ cells: [label(one), text], tone: "plain" as const })),
    ),
  };
  const ofSkills: Table = {
    title: "Skills",
    head: ["Skill", "Cases", "With", "Without", "Lift (95%)"],
    rows: (skills.length > 1 ? skills : []).map((one) => ({
      cells: [
        one.name ?? "the plugin",
        String(one.cases),
        figure(one.with),
        figure(one.without),
        liftText(one.lift),
      ],
      tone: "plain",
    })),
  };
  return {
    subject,
    verdict: verdictWith(
      document,
      `Of ${plural(scored.length, "case")} scored, ${passed} reached the bar of ${settings.passBar}.`,
      overall ? findingOf(overall) : "",
    ),
    tables: [ofCases, ofChecks, ofFailures, ofSkills],
    tests: scored.map((one) => ({
      suite: one.skill ?? "the plugin",
      name: one.name,
      fault: RESULTS[one.status].fault,
      message: `${figure(one.with.score)} with the skill, against a bar of ${settings.passBar}`,
      lines: failuresIn(one),
    })),
  };
}

function failuresIn({ checks }: BehaviorCase): string[] {
  return checks.flatMap(({ name, skipped, detail }) => (detail && !skipped ? `${name}: ${detail}` : []));
}

function checkRow(caseName: string, check: BehaviorCheck): Table["rows"][number] {
  const tallies = [check.with, check.without].map(({ passed, runs }) =>
    runs > 0 ? `${passed}/${runs}` : "-",
  );
  const lift = check.skipped === null ? liftText(check.lift) : check.with.runs > 0 ? "not scored" : "skipped";
  return { cells: [caseName, check.name, ...tallies, lift], tone: "plain" };
}

function findingOf({ with: withSkill, without, lift }: Summary): string {
  const [low, high] = lift.interval;
  const meaning = low > 0 ? "it helps" : high < 0 ? "it does harm" : "that is within noise";
  return `They score ${figure(withSkill)} with the skill and ${figure(without)} without, a lift of ${liftText(lift)}: ${meaning}.`;
}
