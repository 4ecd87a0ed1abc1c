import { compareText } from "../../util/text.js";
import type { Subject } from "../cases/subject.js";
import type { CaseResult, Collection, SkillScore } from "../schema/scores.js";
import { isDefined, scoreOf, summarize } from "./metrics.js";
import { findMisroutes } from "./misroutes.js";
import { onSharedCases } from "./outcomes.js";

/** A skill's results in some other run or state. */
export interface EarlierResults {
  description: string;
  cases: CaseResult[];
}

export type MeasuredSkill = Pick<SkillScore, "name" | "path" | "description" | "siblings" | "cases"> & {
  before: EarlierResults | null;
};

export function measuredSkill(
  { skill, siblings }: Subject,
  cases: CaseResult[],
  before: EarlierResults | null,
): MeasuredSkill {
  const { name, path = null, description } = skill;
  return { name, path, description, siblings: siblings.map((sibling) => sibling.name), cases, before };
}

export function summarizeCollection(measured: readonly MeasuredSkill[]): Collection {
  const skills = measured
    .map(({ name, path, description, siblings, cases, before }): SkillScore => {
      return {
        name,
        path,
        description,
        siblings,
        ...summarize(cases),
        before: before && restrictTo(cases, before),
      };
    })
    .sort(
      (a, b) =>
        sortScoreOf(a) - sortScoreOf(b) ||
        compareText(a.name, b.name) ||
        compareText(a.path ?? "", b.path ?? ""),
    );
  return { skills, overall: scoreOf(skills.flatMap(({ cases }) => cases)), takings: findMisroutes(skills) };
}

/** Its name, with its path if it has a namesake. */
export function labelOf(
  skill: Pick<SkillScore, "name" | "path">,
  among: readonly { name: string }[],
): string {
  return among.filter(({ name }) => name === skill.name).length > 1
    ? `${skill.name} in ${skill.path}`
    : skill.name;
}

/** By its path, or if it has moved, by a name that no other has. */
export function findSameSkill<S extends Pick<SkillScore, "name" | "path">>(
  { name, path }: { name: string; path?: string | null | undefined },
  among: readonly S[],
): S | undefined {
  const namesakes = among.filter((other) => other.name === name);
  return namesakes.length === 1 ? namesakes[0] : namesakes.find((other) => other.path === path);
}

/** Its results on these cases, in their order. */
function restrictTo(
  cases: readonly CaseResult[],
  { description, cases: all }: EarlierResults,
): NonNullable<SkillScore["before"]> {
  const byId = new Map(onSharedCases(all, cases).map((result) => [result.id, result]));
  const shared = cases.flatMap(({ id }) => byId.get(id) ?? []);
  return { description, score: scoreOf(shared), cases: shared };
}

/** A skill with only negatives, all of them left alone, has no F1 and nothing wrong. */
function sortScoreOf({ score }: SkillScore): number {
  if (!score) return -1;
  // A skill with only negatives has no F1. It counts as 0 if it has a false trigger, and otherwise as perfect.
  return isDefined(score, "f1") || score.counts.fp > 0 ? score.f1 : 1;
}
