// What the search of a group found, told for each of its skills. The trials are the same.

import type { CaseResult } from "../../../core/schema/scores.js";
import type { SearchFinding } from "../../../core/schema/search.js";
import { changesOf, latestResults } from "../../../core/scoring/changes.js";
import { scoreOf } from "../../../core/scoring/metrics.js";
import { isWrong } from "../../../core/scoring/outcomes.js";
import { hasKeptRewrite, heldOutOfRewrite, rewriteOf } from "../../../core/scoring/rewrites.js";
import { differenceOf } from "../../../core/stats/permutation-test.js";
import type { SkillGroup } from "../../trials/group.js";
import type { SearchProblem } from "../problem.js";
import { patchesOfGroup } from "../result.js";

export function splitFinding(
  problem: SearchProblem,
  group: SkillGroup,
  joint: SearchFinding,
): SearchFinding[] {
  const { original, best, unproven, drafts } = joint;
  const rewrite = rewriteOf(joint);
  const patches = rewrite ? patchesOfGroup(problem, group, rewrite.description) : [];
  const heldOut = heldOutOfRewrite(joint);
  const idsIn = (side: string): Set<string> =>
    new Set(joint.cases.flatMap(({ id, split }) => (split === side ? id : [])));

  return group.membersWith().map(({ skill: { name, path = null }, siblings }, index) => {
    const own = (results: readonly CaseResult[]): CaseResult[] => group.resultsOf(name, results);
    const textOf = ({ description }: { description: string }): string =>
      group.descriptionsIn(description)[index] ?? "";
    const armOf = (arm: SearchFinding["best"]): SearchFinding["best"] => ({
      description: textOf(arm),
      heldOut: scoreOf(own(arm.cases)),
      cases: own(arm.cases),
      searched: own(arm.searched),
    });
    const scoreOn = (ids: Set<string>): SearchFinding["original"]["train"] =>
      scoreOf(own(original.searched.filter(({ id }) => ids.has(id))));
    const cases = joint.cases.flatMap((item) => {
      const { wanted, sources } = group.labelsOf(item);
      const borrowedFrom =
        sources.includes(name) || wanted.includes(name) ? null : (wanted[0] ?? item.borrowedFrom);
      return group.caseOf(name, { ...item, borrowedFrom }) ?? [];
    });
    const patch = patches[index] ?? "";
    const isKept = hasKeptRewrite(joint) && patch !== "";
    const before = own(latestResults(original.searched, heldOut ? original.cases : []));
    return {
      ...joint,
      skill: name,
      path,
      siblings: siblings.map((sibling) => sibling.name),
      verdict: hasKeptRewrite(joint) && !isKept ? "unchanged" : joint.verdict,
      evidence: isKept ? joint.evidence : null,
      original: {
        ...armOf(original),
        train: scoreOn(idsIn("train")),
        validation: scoreOn(idsIn("validation")),
      },
      best: armOf(best),
      unproven:
        unproven && patch
          ? { ...unproven, description: textOf(unproven), diff: patch, searched: own(unproven.searched) }
          : null,
      heldOutGain: heldOut && differenceOf(own(original.cases), own(heldOut)),
      cases,
      drafts: drafts && {
        ...drafts,
        cases: drafts.cases.filter((draft) => group.labelsOf(draft).sources.includes(name)),
      },
      changes: rewrite && changesOf(cases, before, own(latestResults(rewrite.searched, heldOut ?? []))),
      neverRight: own(joint.neverRight).filter(isWrong),
      rounds: [],
      diff: isKept ? patch : "",
    };
  });
}
