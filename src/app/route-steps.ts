// How to keep the request of `route` as a case.
import type { RouteFields } from "../core/schema/route.js";
import type { SkillFile } from "../files/skills/skill-file.js";
import type { NextStep } from "../report/terminal/messages.js";
import { escapeControls } from "../report/text.js";
import { keywordScores, keywordsOf } from "../util/bm25.js";
import { type CommandLine, flag, selectionArgs } from "./command-line.js";
import type { Project } from "./project.js";

/** Only the author knows the right label, so there is a step for each. None if the author has no skill here. */
export function keepRequestSteps(
  { finder }: Project,
  own: readonly SkillFile[],
  route: RouteFields,
  commandLine: CommandLine,
): NextStep[] {
  const skill = likeliestOwner(own, route);
  if (!skill) return [];
  // A printed command cannot hold a line break or another control character.
  const request = route.query.trim().replace(/[^ -~]/gu, (one) => (escapeControls(one) === one ? one : " "));
  const args = [
    ...["cases", "add"],
    ...selectionArgs({ dir: finder.dir, skill: finder.selectorOf(skill) }),
    ...flag("--request", request),
  ];
  return [
    { purpose: `To keep it as a case that ${skill.name} should load for`, command: commandLine(...args) },
    { purpose: "Or as one that it should not load for", command: commandLine(...args, "--negative") },
  ];
}

/** The skill that was asked about, or else one that loaded, or else the nearest. */
function likeliestOwner(own: readonly SkillFile[], route: RouteFields): SkillFile | undefined {
  const { skill, loaded, ranking, query } = route;
  const names = [skill, ...loaded, ...(ranking ?? []).map(({ name }) => name)];
  const [named] = names.flatMap((name) => own.find((one) => one.name === name) ?? []);
  if (named) return named;
  const texts = own.map(({ name, description }) => keywordsOf(`${name} ${description}`));
  const scores = keywordScores(keywordsOf(query), texts);
  return own[scores.indexOf(Math.max(...scores))];
}
