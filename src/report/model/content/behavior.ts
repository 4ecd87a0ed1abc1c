import type {
  BehaviorCase,
  BehaviorCheck,
  BehaviorResult,
  Summary,
} from "../../../core/schema/check-documents.js";
import { groupBy } from "../../../util/group-by.js";
import { formatUsd, plural } from "../../../util/text.js";
import { formatDecimal, formatLift } from "../format/scores.js";
import type { ReportContent, ResultRow, ResultTable } from "../report.js";
import { CHECK_STATUSES, sortFailuresFirst } from "../statuses.js";
import { buildCheckVerdict } from "../verdicts/check.js";
import { buildCheckContent, buildPlainRow, formatSubject } from "./check.js";

type LabelledBehaviorCase = BehaviorCase & { label: string };

export function buildBehaviorContent(document: BehaviorResult): ReportContent {
  const { skills, overall, settings } = document;
  const subject = formatSubject(document.cases.map(({ skill }) => skill));
  const cases = addLabels(sortFailuresFirst(document.cases), subject);
  const scored = cases.filter(({ lift }) => lift);
  const passed = scored.filter(({ status }) => status === "pass").length;
  return buildCheckContent(document, {
    subject,
    verdict: buildCheckVerdict(
      document,
      `Of ${plural(scored.length, "case")} scored, ${passed} reached the bar of ${settings.passBar}.`,
      overall ? explainLift(overall) : "",
    ),
    tables: [
      buildCasesTable(cases),
      buildGradersTable(scored),
      buildFailuresTable(scored),
      buildSkillsTable(skills),
    ],
    tests: scored.map((one) => ({
      suite: one.skill ?? "the plugin",
      name: one.name,
      status: CHECK_STATUSES[one.status].testStatus,
      message: `${formatDecimal(one.with.score)} with the skill, against a bar of ${settings.passBar}`,
      details: listFailures(one),
    })),
  });
}

/** A label is the case's name, with its file or its skill where the name alone would be ambiguous. */
function addLabels(cases: readonly BehaviorCase[], subject: string): LabelledBehaviorCase[] {
  const byName = groupBy(cases, ({ skill, name }) => `${skill} ${name}`);
  const formatLabel = ({ skill, name, file }: BehaviorCase): string => {
    if ((byName.get(`${skill} ${name}`)?.length ?? 0) > 1) return `${name} (${file})`;
    return skill && skill !== subject ? `${skill}: ${name}` : name;
  };
  return cases.map((one) => ({ ...one, label: formatLabel(one) }));
}

function buildCasesTable(cases: readonly LabelledBehaviorCase[]): ResultTable {
  return {
    title: "Cases",
    head: ["Case", "Result", "With", "Without", "Lift (95%)", "Loaded", "Cost"],
    rows: cases.map((one) => ({
      cells: [
        one.guardingOnly ? `${one.label} (guarding only)` : one.label,
        one.status,
        formatDecimal(one.with.score),
        formatDecimal(one.without.score),
        formatLift(one.lift),
        one.lift ? `${one.fired}/${one.with.runs}` : "-",
        one.status === "skip" ? "-" : formatUsd(one.costUsd),
      ],
      tone: CHECK_STATUSES[one.status].tone,
    })),
    ...(cases.some(({ lift, guardingOnly }) => lift && guardingOnly) && {
      note: "Guarding only: it scores alike without the skill, so it shows no help from it.",
    }),
  };
}

function buildGradersTable(cases: readonly LabelledBehaviorCase[]): ResultTable {
  return {
    title: "Checks",
    head: ["Case", "Check", "With", "Without", "Lift (95%)"],
    rows: cases.flatMap(({ label, checks }) =>
      checks.map((check, index) => buildGraderRow(index === 0 ? label : "", check)),
    ),
  };
}

function buildGraderRow(caseLabel: string, check: BehaviorCheck): ResultRow {
  const passCounts = [check.with, check.without].map(({ passed, runs }) =>
    runs > 0 ? `${passed}/${runs}` : "-",
  );
  const lift =
    check.skipped === null ? formatLift(check.lift) : check.with.runs > 0 ? "not scored" : "skipped";
  return buildPlainRow([caseLabel, check.name, ...passCounts, lift]);
}

function buildFailuresTable(cases: readonly LabelledBehaviorCase[]): ResultTable {
  return {
    title: "Failed with the skill",
    head: ["Case", "Check and cause"],
    rows: cases.flatMap((one) => listFailures(one).map((failure) => buildPlainRow([one.label, failure]))),
  };
}

/** Empty for a single skill, since the verdict gives its figures. */
function buildSkillsTable(skills: BehaviorResult["skills"]): ResultTable {
  return {
    title: "Skills",
    head: ["Skill", "Cases", "With", "Without", "Lift (95%)"],
    rows: (skills.length > 1 ? skills : []).map((skill) =>
      buildPlainRow([
        skill.name ?? "the plugin",
        String(skill.cases),
        formatDecimal(skill.with),
        formatDecimal(skill.without),
        formatLift(skill.lift),
      ]),
    ),
  };
}

function listFailures({ checks }: BehaviorCase): string[] {
  return checks.flatMap(({ name, skipped, detail }) => (detail && !skipped ? `${name}: ${detail}` : []));
}

function explainLift({ with: withSkill, without, lift }: Summary): string {
  const [low, high] = lift.interval;
  const meaning = low > 0 ? "it helps" : high < 0 ? "it does harm" : "that is within noise";
  return `They score ${formatDecimal(withSkill)} with the skill and ${formatDecimal(without)} without, a lift of ${formatLift(lift)}: ${meaning}.`;
}
