import type { Case } from "../../core/cases/case.js";
import { selectSiblingNegatives } from "../../core/cases/sibling-negatives.js";
import { type BySplit, splitCases } from "../../core/cases/split.js";
import type { Subject } from "../../core/cases/subject.js";
import type { Proposer } from "../../core/ports.js";
import type { SearchSettings } from "../../core/schema/settings.js";
import type { Run } from "../run.js";
import { checkKeptTextFits, checkSplit, warnOfQuotedCases } from "./input-checks.js";

export interface SearchOptions extends SearchSettings {
  proposer: Proposer;
  /** The patch that puts a description in place. It throws if the file cannot take one. */
  patchFor: (description: string, skill: Subject["skill"]) => string;
}

/** All that the search for one skill is given. */
export interface SearchProblem {
  run: Run;
  subject: Subject;
  /** The skill's own cases. */
  own: BySplit<Case>;
  /** Siblings' positives, which are negatives for this skill. Results call them "borrowed". */
  siblingNegatives: BySplit<Case>;
  options: SearchOptions;
}

/** Throws if the skill cannot be searched, before anything is spent. */
export function splitProblem(run: Run, subject: Subject, options: SearchOptions): SearchProblem {
  options.patchFor("A trial description.", subject.skill);
  const own = splitCases(subject.cases, run.settings.seed);
  const siblingNegatives = selectSiblingNegatives(subject.skill, subject.siblings, own, run.settings.seed);
  checkKeptTextFits(options);
  checkSplit(run, subject, own, siblingNegatives, options.shorten);
  const unseen = [own, siblingNegatives].flatMap(({ validation, test }) => [...validation, ...test]);
  warnOfQuotedCases(run, subject, unseen);
  return { run, subject, own, siblingNegatives, options };
}
