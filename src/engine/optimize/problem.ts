import { type Case, markSides, type Sides, type Split } from "../../core/cases/case.js";
import type { Drafter } from "../../core/cases/drafts.js";
import { selectSiblingNegatives } from "../../core/cases/sibling-negatives.js";
import { splitCases } from "../../core/cases/split.js";
import type { Subject } from "../../core/cases/subject.js";
import { InputError } from "../../core/errors.js";
import type { Proposer } from "../../core/ports.js";
import type { SearchSettings } from "../../core/schema/settings.js";
import { whyCannotDraft } from "../drafts/blind-skill.js";
import type { Run } from "../run.js";
import { Arm } from "../trials/arm.js";
import type { SkillGroup } from "../trials/group.js";
import {
  checkEnoughCases,
  checkKeptTextFits,
  warnOfQuotedCases,
  warnOfSplitNearDuplicates,
  warnOfThinValidation,
} from "./input-checks.js";

export interface SearchOptions extends SearchSettings {
  proposer: Proposer;
  /** For a group whose candidates are given: the proposer of each skill, in order. */
  proposers?: readonly Proposer[] | undefined;
  drafter?: Drafter | null;
  /** The texts of --candidates. They are descriptions of the skill too, and so are kept from the drafter. */
  givenCandidates?: readonly string[];
  /** Which of a round's candidates goes on if they tie on train. By default the shortest. */
  tieBreak?: "first" | "shortest";
  /** The patch that puts a description in place. It throws if the file cannot take one. */
  patchFor: (description: string, skill: Subject["skill"]) => string;
}

/** All that the search for one skill is given. */
export interface SearchProblem {
  run: Run;
  subject: Subject;
  /** The skill's own cases. */
  own: Sides;
  /** Siblings' positives, which are negatives for this skill. Results call them "borrowed". */
  siblingNegatives: Sides;
  /** Null if there is none, or if it has nothing to draft from for this skill. */
  drafter: Drafter | null;
  options: SearchOptions;
  /** Given if several skills are rewritten together. `subject` is then the group as one skill. */
  group: SkillGroup | null;
}

/** The description as it is, with no trials yet. */
export function createOriginalArm({ run, subject, group }: SearchProblem): Arm {
  const { skill, siblings } = group?.membersWith()[0] ?? subject;
  return new Arm(run, skill, siblings, group);
}

/**
 * Throws if the skill cannot be searched, before anything is spent.
 * With `needsCases`, it must have enough of its own even if there is a drafter.
 */
export function splitProblem(
  run: Run,
  subject: Subject,
  options: SearchOptions,
  { needsCases = false, group = null }: { needsCases?: boolean; group?: SkillGroup | null } = {},
): SearchProblem {
  const members = group?.membersWith() ?? [subject];
  for (const { skill } of members) options.patchFor("A trial description.", skill);
  // Each skill of a group needs its share of every side.
  const stratumOf = group ? (item: Case) => group.labelsOf(item).wanted.join() : undefined;
  const own = markSides(splitCases(subject.cases, run.settings.seed, stratumOf));
  const siblingNegatives = markSides(
    selectSiblingNegatives(subject.skill, subject.siblings, own, run.settings.seed),
  );
  checkKeptTextFits(options);
  const drafter = usableDrafter(run, members, options);
  for (const member of needsCases || !drafter ? members : []) {
    const on = (side: Split): Case[] => group?.casesOf<Case>(member.skill.name, own[side]) ?? own[side];
    const sides = { train: on("train"), validation: on("validation"), test: on("test") };
    checkEnoughCases(member, sides, drafter ? " Or give --draft, which needs no cases." : "");
  }
  if (!drafter)
    warnOfThinValidation(run, subject, [...own.validation, ...siblingNegatives.validation], options.shorten);
  warnOfSplitNearDuplicates(run, subject);
  const unseen = [own, siblingNegatives].flatMap(({ validation, test }) => [...validation, ...test]);
  warnOfQuotedCases(run, subject, unseen);
  return { run, subject, own, siblingNegatives, drafter, options, group };
}

function usableDrafter(
  run: Run,
  members: readonly Subject[],
  { drafter = null, givenCandidates }: SearchOptions,
): Drafter | null {
  const obstacle =
    drafter && members.map(({ skill }) => whyCannotDraft(drafter, skill, givenCandidates)).find(Boolean);
  if (!obstacle) return drafter;
  if (members.some(({ cases }) => cases.length === 0)) throw new InputError(obstacle);
  run.warn(`${obstacle} Until then, the search uses your cases alone.`);
  return null;
}
