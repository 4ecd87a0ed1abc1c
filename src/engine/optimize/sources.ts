// Where a search gets its candidates and its drafts: for one skill, or for a group.
import type { CaseIn } from "../../core/cases/case.js";
import type { Drafter } from "../../core/cases/drafts.js";
import { GroupDraftSupply } from "../drafts/group-supply.js";
import { DraftSupply, type Drafts } from "../drafts/supply.js";
import { GroupProposals } from "./group/propose.js";
import type { SearchProblem } from "./problem.js";
import { ProposalSource, type Proposals } from "./propose.js";

/** `drafts` are further cases that the proposer is shown, and so must not copy. */
export function createProposals(problem: SearchProblem, drafts: readonly CaseIn<"train">[] = []): Proposals {
  return problem.group
    ? new GroupProposals(problem, problem.group, drafts)
    : new ProposalSource(problem, drafts);
}

export function createDrafts({ run, subject, group, options }: SearchProblem, drafter: Drafter): Drafts {
  const others = options.givenCandidates ?? [];
  return group
    ? new GroupDraftSupply(run, drafter, group, others)
    : new DraftSupply(run, drafter, subject, others);
}
