import { labelOf } from "../core/collection.js";
import type { CaseResult, EvalResult, SkillScore, Taking } from "../core/documents.js";
import { isBetweenSkills } from "../core/takings.js";
import { firstNames, plural } from "../core/text.js";
import { caseLine, labellerText, RATES_HEAD, ratesRow, scoreTable, whatHappened } from "./scores.js";
import { paragraph, sections, type Terminal, table } from "./terminal.js";

const TAKINGS_LISTED = 15;

export function evalText(
  terminal: Terminal,
  { skills, overall, takings, settings, shard }: EvalResult,
): string {
  const [only] = skills;
  const part =
    shard &&
    paragraph(
      terminal,
      `This is shard ${shard.index} of ${shard.count}: a part of the cases, on which no gate is judged.`,
    );
  const oneSided = skills
    .filter(({ cases }) => cases.every(({ shouldTrigger }) => shouldTrigger))
    .map(({ name }) => name);
  const notes =
    part ||
    (oneSided.length > 0 &&
      paragraph(terminal, `With no negative case, precision says nothing for ${firstNames(oneSided, 5)}.`));
  if (only && skills.length === 1) return sections(skillText(terminal, only, settings.runs), notes);
  const rows = skills.map((skill) => [labelOf(skill, skills), ...ratesRow(skill.score)]);
  return sections(
    table(
      terminal,
      ["Skill, worst first", ...RATES_HEAD],
      [...rows, [`All ${skills.length} together`, ...ratesRow(overall)]],
    ),
    takingsText(terminal, takings),
    labellerText(terminal, [skills.flatMap(({ cases }) => cases)]),
    notes,
  );
}

export function takingsText(terminal: Terminal, takings: readonly Taking[]): string | null {
  const thefts = takings.filter(isBetweenSkills);
  const lines = thefts
    .slice(0, TAKINGS_LISTED)
    .map(({ owner, taker, requests }) =>
      paragraph(terminal, `${taker} took ${requests} from ${owner}`, "  "),
    );
  const more = thefts.length - lines.length;
  if (more > 0) lines.push(`  and ${plural(more, "more pair")}, in the report`);
  return lines.length > 0 ? [terminal.paint("bold", "Who took whose requests"), ...lines].join("\n") : null;
}

function skillText(terminal: Terminal, skill: SkillScore, runs: number): string {
  const { name, score, outcomes, cases, before } = skill;
  const columns = [...(before ? [{ title: "Baseline", score: before.score }] : []), { title: name, score }];
  const kindOf = ({ outcome }: CaseResult): string =>
    outcome === "correct" ? "flaky" : outcome.replace("_", " ");
  const lines = cases
    .filter(({ outcome, flaky }) => outcome !== "correct" || flaky)
    .sort((a, b) => kindOf(a).localeCompare(kindOf(b), "en"))
    .map((result) => caseLine(terminal, kindOf(result).padEnd(14), result, whatHappened(result)));
  const counts = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome.replace("_", " ")}`);
  return sections(
    score && lines.length > 0 && [terminal.paint("bold", "Cases to look at"), ...lines].join("\n"),
    score ? scoreTable(terminal, columns, runs) : "No score: no case could be scored.",
    paragraph(terminal, `${counts.join(", ")}; ${cases.filter(({ flaky }) => flaky).length} flaky.`),
    labellerText(terminal, [cases]),
  );
}
