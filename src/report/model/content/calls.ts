import {
  CALL_ASPECTS,
  type CallAspect,
  type CallsOfSkill,
  type CallsResult,
  type Rate,
} from "../../../core/schema/check-documents.js";
import { plural } from "../../../util/text.js";
import { formatDecimal, formatEstimate, formatLift } from "../format/scores.js";
import type { ReportContent, ResultTable } from "../report.js";
import { CHECK_STATUSES, sortFailuresFirst } from "../statuses.js";
import { buildCheckVerdict } from "../verdicts/check.js";
import { buildCheckContent, buildPlainRow, formatSubject } from "./check.js";

/** How well one skill did on one aspect: choosing the tool, its arguments, or refusing. */
interface AspectScore {
  skill: CallsOfSkill;
  aspect: CallAspect;
  rate: Rate;
  status: "pass" | "fail" | "unscored";
}

export function buildCallsContent(document: CallsResult): ReportContent {
  const { passBar } = document.settings;
  const skills = sortFailuresFirst(document.skills);
  const subject = formatSubject(skills.map(({ name }) => name));
  const scores = skills.flatMap((skill) => listAspectScores(skill, passBar));
  const passed = scores.filter(({ status }) => status === "pass").length;
  return buildCheckContent(document, {
    subject,
    verdict: buildCheckVerdict(
      document,
      `Of ${plural(scores.length, "score")}, ${passed} reached the bar of ${passBar}.`,
    ),
    tables: [buildScoresTable(skills, scores, subject), buildProblemsTable(skills, subject)],
    tests: scores.map(({ skill, aspect, rate, status }) => ({
      suite: skill.name,
      name: aspect,
      status: CHECK_STATUSES[status].testStatus,
      message: `${formatDecimal(rate.value)}, against a bar of ${passBar}`,
      details: listCasesWithProblems(skill).flatMap((one) =>
        (one[aspect] ?? 1) < 1 ? `${one.query}: ${one.problems.join("; ")}` : [],
      ),
    })),
  });
}

function listAspectScores(skill: CallsOfSkill, passBar: number): AspectScore[] {
  return CALL_ASPECTS.flatMap((aspect) => {
    const rate = skill.with[aspect];
    if (!rate) return [];
    const status = skill.status === "unscored" ? skill.status : rate.value < passBar ? "fail" : "pass";
    return { skill, aspect, rate, status };
  });
}

function buildScoresTable(
  skills: readonly CallsOfSkill[],
  scores: readonly AspectScore[],
  subject: string,
): ResultTable {
  const isLive = hasControlArm(skills);
  const aspectRows = scores.map(({ skill, aspect, rate, status }) => ({
    cells: [
      prefixWithSkill(aspect, skill, subject),
      status,
      ...formatRateCells(rate),
      ...(isLive ? [formatDecimal(skill.without?.[aspect]?.value), formatLift(skill.lift?.[aspect])] : []),
    ],
    tone: CHECK_STATUSES[status].tone,
  }));
  const triggerRows = skills.flatMap((skill) => {
    if (!skill.triggerRate) return [];
    const label = prefixWithSkill("trigger rate", skill, subject);
    return buildPlainRow([label, "-", ...formatRateCells(skill.triggerRate), "-", "-"]);
  });
  return {
    title: "Scores",
    head: [
      "Score",
      "Result",
      "Cases",
      ...(isLive ? ["With (95%)", "Without", "Lift (95%)"] : ["Right (95%)"]),
    ],
    rows: [...aspectRows, ...triggerRows],
    note: "Arguments are scored only where the right tool was chosen.",
  };
}

function buildProblemsTable(skills: readonly CallsOfSkill[], subject: string): ResultTable {
  return {
    title: "Cases to look at",
    head: ["Request", hasControlArm(skills) ? "With the skill" : "Problem"],
    rows: skills.flatMap((skill) =>
      listCasesWithProblems(skill).map(({ query, problems }) =>
        buildPlainRow([prefixWithSkill(query, skill, subject), problems.join("; ")]),
      ),
    ),
  };
}

/** A live run also tries each case without the skill. Recorded calls have no such arm. */
function hasControlArm(skills: readonly CallsOfSkill[]): boolean {
  return skills.some(({ without }) => without);
}

function listCasesWithProblems(skill: CallsOfSkill): CallsOfSkill["with"]["cases"] {
  return skill.with.cases.filter(({ problems }) => problems.length > 0);
}

/** A report on a single skill does not repeat its name. */
function prefixWithSkill(text: string, { name }: CallsOfSkill, subject: string): string {
  return name === subject ? text : `${name}: ${text}`;
}

function formatRateCells({ cases, value, interval }: Rate): string[] {
  return [String(cases), formatEstimate(value, interval)];
}
