// The cases that judge a change. They include those that it started with, so it cannot pass by rewriting them.
import { existsSync } from "node:fs";
import { caseId, queryKey, type TriggerCase } from "../../core/cases/case.js";
import { FileError, orFileError } from "../../core/diagnostics.js";
import type { TriggerSuite } from "../../files/cases/finder.js";
import { isFile, isFolder } from "../../files/fs/paths.js";
import { readText } from "../../files/fs/text-file.js";
import type { GitSnapshot } from "../../files/git/snapshot.js";
import { plural } from "../../util/text.js";
import { type Project, throwIfAny } from "../project.js";
import type { SkillChange, SkillVersion } from "./skill-changes.js";

interface Parts {
  before: Project;
  now: Project;
  snapshot: GitSnapshot;
  ref: string;
  /** What --cases names. */
  file: string | undefined;
  /** The present names of the skills that were renamed. */
  newNames: ReadonlyMap<string | null | undefined, string>;
  warn(message: string): void;
}

/** `isJudged` is false for a sibling, whose own faults only cost a warning. */
export function casesForChange(change: SkillChange, isJudged: boolean, parts: Parts): TriggerCase[] {
  const { name, before, now } = change;
  const { ref, newNames, warn } = parts;
  const earlier = before && before.file !== now?.file ? earlierSuite(before, isJudged, parts) : null;
  const cases = now
    ? mergeCases(name, earlier?.cases ?? [], presentCases(now, isJudged, parts), parts)
    : casesLeftBehind(before as SkillVersion, earlier as TriggerSuite, parts);
  if (earlier?.errors[0])
    warn(`The cases that ${name} had in ${ref} cannot all be read, so not all are tried.`);
  return cases.map((item) => ({
    ...item,
    expectedSkill: newNames.get(item.expectedSkill) ?? item.expectedSkill,
  }));
}

function earlierSuite(
  { file: skill }: SkillVersion,
  isJudged: boolean,
  { before, snapshot, file }: Parts,
): TriggerSuite | null {
  if (!isJudged || file === undefined) return before.cases.suiteOf(skill);
  const copy = snapshot.copyOf(file);
  return existsSync(copy) ? before.cases.suiteOf(skill, copy) : null;
}

function presentCases({ file: skill }: SkillVersion, isJudged: boolean, { now, warn }: Parts): TriggerCase[] {
  const { cases, errors } = isJudged ? now.suiteOf(skill) : now.cases.suiteOf(skill);
  if (isJudged) throwIfAny(errors);
  if (errors[0]) warn(`The present cases of ${skill.name} cannot all be read. ${errors[0].message}`);
  return cases;
}

function mergeCases(
  name: string,
  earlier: readonly TriggerCase[],
  present: readonly TriggerCase[],
  { ref, warn }: Parts,
): TriggerCase[] {
  const ids = new Set(present.map(caseId));
  const lost = earlier.filter((item) => !ids.has(caseId(item)));
  if (lost.length === 0) return [...present];
  warn(
    `${plural(lost.length, "case")} that ${name} had in ${ref} ${lost.length === 1 ? "is" : "are"} now gone or relabelled. This check still uses the old ones. If they were wrong, change them in a commit of their own first, and judge against that.`,
  );
  const opposites = new Set(lost.map(({ query, shouldTrigger }) => `${!shouldTrigger} ${queryKey(query)}`));
  return [
    ...present.filter(({ query, shouldTrigger }) => !opposites.has(`${shouldTrigger} ${queryKey(query)}`)),
    ...lost.map(withoutOrigin),
  ];
}

/** A skill that goes with its cases is retired. Cases that stay behind still ask for it. */
function casesLeftBehind(
  { file: skill }: SkillVersion,
  { cases, caseFiles }: TriggerSuite,
  { before, snapshot, ref, warn }: Parts,
): TriggerCase[] {
  const ids = new Set(
    caseFiles.flatMap(({ path, assignments }) => {
      const original = snapshot.originalOf(path);
      if (isFolder(original)) return assignments.map(({ item }) => caseId(item));
      const text = isFile(original) ? orFileError(() => readText(original)) : null;
      if (text === null || text instanceof FileError) return [];
      return before.cases.preview(skill, path, text, false).own.map(({ item }) => caseId(item));
    }),
  );
  const left = cases.filter((item) => ids.has(caseId(item)));
  const isWanted = left.some(({ shouldTrigger }) => shouldTrigger);
  warn(
    isWanted
      ? `${skill.name} was in ${ref} and is gone, but its cases still ask for it. To retire it, remove them too.`
      : `${skill.name} was in ${ref} and is gone, and no case asks for it. Only its effect on its siblings is judged.`,
  );
  return isWanted ? left.map(withoutOrigin) : [];
}

/** It would name a file of the snapshot. */
function withoutOrigin({ origin: _, ...item }: TriggerCase): TriggerCase {
  return item;
}
