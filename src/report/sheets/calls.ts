import { CALL_ASPECTS, type CallsOfSkill, type CallsResult, type Rate } from "../../core/layer-documents.js";
import { plural } from "../../core/text.js";
import type { Table } from "../view/view.js";
import { failuresFirst, figure, liftText, RESULTS, type Sheet, subjectOf, verdictWith } from "./parts.js";

export function callsSheet(document: CallsResult): Sheet {
  const { passBar } = document.settings;
  const skills = failuresFirst(document.skills);
  const subject = subjectOf(skills.map(({ name }) => name));
  const label = ({ name }: CallsOfSkill, text: string): string =>
    name === subject ? text : `${name}: ${text}`;
  const isLive = skills.some(({ without }) => without);
  const scores = skills.flatMap((skill) =>
    CALL_ASPECTS.flatMap((aspect) => {
      const rate = skill.with[aspect];
      const status =
        skill.status === "unscored" ? skill.status : (rate?.value ?? 0) < passBar ? "fail" : "pass";
      return rate ? ({ skill, aspect, rate, status } as const) : [];
    }),
  );
  const ofScores: Table = {
    title: "Scores",
    head: [
      "Score",
      "Result",
      "Cases",
      ...(isLive ? ["With (95%)", "Without", "Lift (95%)"] : ["Right (95%)"]),
    ],
    rows: [
      ...scores.map(({ skill, aspect, rate, status }) => ({
        cells: [
          label(skill, aspect),
          status,
          ...rateCells(rate),
          ...(isLive ? [figure(skill.without?.[aspect]?.value), liftText(skill.lift?.[aspect])] : []),
        ],
        tone: RESULTS[status].tone,
      })),
      ...skills.flatMap((skill) =>
        skill.triggerRate
          ? {
              cells: [label(skill, "trigger rate"), "-", ...rateCells(skill.triggerRate), "-", "-"],
              tone: "plain" as const,
            }
          : [],
      ),
    ],
    note: "Arguments are scored only where the right tool was chosen.",
  };
  const wrongIn = (skill: CallsOfSkill): CallsOfSkill["with"]["cases"] =>
    skill.with.cases.filter(({ problems }) => problems.length > 0);
  const ofCases: Table = {
    title: "Cases to look at",
    head: ["Query", isLive ? "With the skill" : "Problem"],
    rows: skills.flatMap((skill) =>
      wrongIn(skill).map(({ query, problems }) => ({
        cells: [label(skill, query), problems.join("; ")],
        tone: "plain" as const,
      })),
    ),
  };
  const passed = scores.filter(({ status }) => status === "pass").length;
  return {
    subject,
    verdict: verdictWith(
      document,
      `Of ${plural(scores.length, "score")}, ${passed} reached the bar of ${passBar}.`,
    ),
    tables: [ofScores, ofCases],
    tests: scores.map(({ skill, aspect, rate, status }) => ({
      suite: skill.name,
      name: aspect,
      fault: RESULTS[status].fault,
      message: `${figure(rate.value)}, against a bar of ${passBar}`,
      lines: wrongIn(skill).flatMap((one) =>
        (one[aspect] ?? 1) < 1 ? `${one.query}: ${one.problems.join("; ")}` : [],
      ),
    })),
  };
}

function rateCells({ cases, value, interval: [low, high] }: Rate): string[] {
  return [String(cases), `${figure(value)} (${figure(low)}-${figure(high)})`];
}
