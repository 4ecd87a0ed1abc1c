// The runs that judge a change: one for each changed skill, which also tries the unchanged siblings nearest to it.
import { dirname } from "node:path";
import type { Sibling } from "../../../core/borrowing.js";
import type { TriggerCase } from "../../../core/cases.js";
import type { Limits } from "../../../core/documents.js";
import type { Offer } from "../../../core/offer.js";
import { isProgram } from "../../../core/provider-names.js";
import { remembering } from "../../../core/remembering.js";
import { overlap, words } from "../../../core/text.js";
import { Snapshot } from "../../../files/git-snapshot.js";
import { isInside } from "../../../files/paths.js";
import type { JobOptions, JobSubject } from "../../../files/runs/job.js";
import { inPrivateFolder } from "../../../processes/private-folder.js";
import { userEnvironment } from "../../environment.js";
import type { CompareFlags } from "../../flags.js";
import type { Invocation } from "../../invocation.js";
import type { Scope } from "../../scope.js";
import type { Assignment } from "../start.js";
import { casesOf } from "./change-cases.js";
import {
  changedFields,
  changedSiblings,
  type SkillChange,
  skillChanges,
  type Version,
} from "./skill-changes.js";
import { refuseNewlyBroken, type State, statesOf } from "./states.js";

interface Request {
  ref: string;
  bar: Limits;
  flags: CompareFlags;
  byAgent: readonly JobOptions[];
}

type Cases = (skill: SkillChange) => TriggerCase[];

/** With --skill, one assignment or none. */
export function changeAssignments(
  scope: Scope,
  request: Request,
  invocation: Invocation,
): Promise<Assignment | Assignment[]> {
  const { ref, flags, byAgent } = request;
  const { warn } = invocation.output;
  return inPrivateFolder(async (folder) => {
    const [named] = scope.isNarrowed || flags.cases !== undefined ? scope.skills() : [];
    const snapshot = new Snapshot(folder, {
      ref,
      dir: named && !isInside(flags.dir, named.path) ? dirname(named.path) : flags.dir,
      skills: (named ? [named] : scope.finder.entries()).map(({ path }) => path),
      files: flags.cases === undefined ? [] : [flags.cases],
      env: userEnvironment().env,
      warn,
    });
    const { before, now } = statesOf(scope, snapshot, flags, invocation);
    refuseNewlyBroken(before, now, snapshot, ref);
    // Where neither state has a skill, --dir is wrong.
    if (before.skills.length === 0) scope.skills();
    const all = skillChanges(before, now, snapshot, {
      onProgram: byAgent.some(({ agent }) => isProgram(agent)),
      warn,
    });
    const selected = all.filter((one) => (named ? one.now?.file === named : isUnderDir(one, before, now)));
    const judged = toJudge(selected);
    if (byAgent.some(({ agent }) => agent === "command")) warnOfUnsentText(judged, warn);

    const newNames = new Map(
      all.flatMap(({ before: old, name }) =>
        old && old.file.name !== name ? [[old.file.name, name] as const] : [],
      ),
    );
    const parts = { before: before.scope, now: scope, snapshot, ref, file: flags.cases, newNames, warn };
    const cases = remembering((one: SkillChange) => casesOf(one, judged.includes(one), parts));
    const affected = affectedBy(judged, all, cases);
    const lender = remembering(
      (one: SkillChange): Sibling => ({
        ...(one.now as Version).offered,
        cases: cases(one).filter(({ shouldTrigger }) => shouldTrigger),
      }),
    );
    const assignments = judged.flatMap((one) => {
      const assignment = assignmentOf(
        one,
        affected.get(one) ?? [],
        { cases, lender, isAlone: Boolean(named) },
        request,
      );
      if (one.now) scope.siblingsOf(one.now.file);
      if (assignment) return assignment;
      if (named) throw scope.noCasesError(named);
      warn(`${one.name} is not judged, since neither it nor a sibling that it could affect has cases.`);
      return [];
    });
    if (assignments.length > 0) scope.warnOfUnusedExclusions();
    return (scope.isNarrowed && assignments[0]) || assignments;
  });
}

function isUnderDir(one: SkillChange, before: State, now: State): boolean {
  const liesIn = (version: Version | null, { scope }: State): boolean =>
    version !== null && isInside(scope.finder.dir, version.file.path);
  return liesIn(one.now, now) || liesIn(one.before, before);
}

/** A command is never sent it, but a new skill must be able to pass. */
function warnOfUnsentText(judged: readonly SkillChange[], warn: (message: string) => void): void {
  for (const { name, kind, now } of judged) {
    if (kind === "added" && now?.offered.source?.whenToUse)
      warn(`A command is sent only names and descriptions, so ${name} is judged without its "when_to_use".`);
  }
}

/** Those that changed, and those beside which only a skill out of scope did. */
function toJudge(selected: readonly SkillChange[]): SkillChange[] {
  const inScope = new Set(selected);
  return selected.filter((one) => {
    const causes = changedSiblings(one);
    return one.kind !== "none" || (causes.length > 0 && !causes.some((cause) => inScope.has(cause)));
  });
}

/** Each unchanged skill is tried once, with the changed sibling that is nearest to it in wording. Nearest first. */
function affectedBy(
  judged: readonly SkillChange[],
  all: readonly SkillChange[],
  cases: Cases,
): Map<SkillChange, SkillChange[]> {
  const hosts = new Set(judged);
  const wordsOf = remembering((one: SkillChange) => {
    const texts = [one.before, one.now].flatMap((side) =>
      side ? [side.file.name, side.file.description, side.offered.source?.whenToUse] : [],
    );
    const positives = cases(one).flatMap(({ query, shouldTrigger }) => (shouldTrigger ? query : []));
    return new Set(words([...texts, ...positives].join(" ")));
  });
  const pairs = all
    .filter((one) => one.kind === "none" && !hosts.has(one))
    .flatMap((one) => {
      const causes = changedSiblings(one).filter((cause) => hosts.has(cause));
      if (causes.length === 0 || cases(one).length === 0) return [];
      return causes
        .map((host) => ({ one, host, nearness: overlap(wordsOf(one), wordsOf(host)) }))
        .reduce((best, next) => (next.nearness > best.nearness ? next : best));
    })
    .sort((a, b) => b.nearness - a.nearness);
  return new Map(judged.map((host) => [host, pairs.flatMap((pair) => (pair.host === host ? pair.one : []))]));
}

/** Null if no case could show anything. `isAlone` says that its changed siblings have no runs of their own. */
function assignmentOf(
  one: SkillChange,
  affected: readonly SkillChange[],
  { cases, lender, isAlone }: { cases: Cases; lender: (skill: SkillChange) => Sibling; isAlone: boolean },
  { ref, bar }: Request,
): Assignment | null {
  // A skill that is offered beside no other can take none of their requests.
  const borrows =
    one.now !== null && !(one.now.isExcluded && (one.kind === "added" || cases(one).length === 0));
  const subjectOf = (skill: SkillChange): JobSubject => {
    const offer = offerOf(skill, "now") ?? (offerOf(skill, "before") as Offer);
    const siblings = skill === one && borrows ? (one.now as Version).siblings.map(lender) : offer.siblings;
    return { skill: { ...offer.skill, body: "" }, siblings, cases: cases(skill) };
  };
  const subjects = [one, ...affected].map(subjectOf);
  const hasCases = (holder: Pick<Sibling, "cases">): boolean => Boolean(holder.cases?.length);
  if (!subjects.some(hasCases) && !subjects[0]?.siblings.some(hasCases)) return null;

  const alongside = changedSiblings(one);
  const unjudged = isAlone || one.kind === "none" ? alongside : [];
  const task = {
    kind: "against" as const,
    ref,
    bar,
    change: one.kind,
    alongside: alongside.map(({ name }) => name),
    newTo: (one.now?.siblings ?? []).flatMap(({ name, before, now }) =>
      before && !before.siblings.includes(one) && now?.siblings.includes(one) ? name : [],
    ),
    rivals: unjudged.flatMap(({ name, before }) => ({ name, formerName: before?.file.name ?? null })),
    fields: [one, ...unjudged].flatMap((skill) =>
      changedFields(skill).map((field) => `"${field}" in ${skill.name}`),
    ),
  };
  return { task, subjects, before: [one, ...affected].map((skill) => offerOf(skill, "before")) };
}

function offerOf(one: SkillChange, side: "before" | "now"): Offer | null {
  const version = one[side];
  return (
    version && {
      skill: version.offered,
      siblings: version.siblings.flatMap((sibling) => sibling[side]?.offered ?? []),
    }
  );
}
