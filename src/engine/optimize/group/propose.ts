// The candidates of a group. Each skill's proposer is asked as if for that skill alone, and their answers are combined.

import type { CaseIn } from "../../../core/cases/case.js";
import type { Subject } from "../../../core/cases/subject.js";
import type { Brief, EarlierCandidate, Proposer } from "../../../core/ports.js";
import { sum } from "../../../core/scoring/metrics.js";
import { groupBy } from "../../../util/group-by.js";
import type { SkillGroup } from "../../trials/group.js";
import { whyListingRefuses } from "../../trials/listing-checks.js";
import { buildBrief, type SearchState } from "../brief.js";
import type { ProposedCandidate } from "../candidate.js";
import type { SearchProblem } from "../problem.js";
import { ProposalSource, type Proposals, type RoundProposal } from "../propose.js";
import { type Combination, listCombinations, type RoundTexts } from "./combinations.js";

const MOST_IN_A_ROUND = 24;

/** The search of each skill, as far as its proposer can tell. */
export function memberProblemsOf(problem: SearchProblem, group: SkillGroup): SearchProblem[] {
  const { subject, options } = problem;
  return group.membersWith().map((member, index) => ({
    ...problem,
    // No candidate may copy a case, whichever skill it is of.
    subject: { ...member, cases: subject.cases },
    options: { ...options, proposer: options.proposers?.[index] ?? options.proposer },
    group: null,
  }));
}

/** On `local`, which is free, and for the author's own candidates, a round tries all the new combinations. */
export function mostCandidatesOfGroup(
  { run, options }: SearchProblem,
  group: SkillGroup,
  round: number,
): number {
  const proposers = options.proposers ?? group.names.map(() => options.proposer);
  // How many combinations the candidates of the first rounds can make, the old descriptions included.
  const after = (rounds: number): number =>
    proposers
      .map(
        (proposer) =>
          1 + sum(Array.from({ length: rounds }, (_, index) => proposer.mostCandidates(index + 1))),
      )
      .reduce((product, texts) => product * texts);
  const takesAll = run.agent.rehearsal || options.proposer.byAuthor === true;
  // Otherwise there is room for each rank of candidate, and for each skill's rewrite alone.
  return takesAll
    ? Math.min(MOST_IN_A_ROUND, after(round) - after(round - 1))
    : options.proposer.mostCandidates(round) + group.names.length;
}

export class GroupProposals implements Proposals {
  readonly #problem: SearchProblem;
  readonly #group: SkillGroup;
  readonly #members: { source: ProposalSource; proposer: Proposer }[];
  /** The candidates that were fit to try, the latest round first. */
  readonly #texts: RoundTexts[] = [];
  readonly #approaches = new Map<string, string | null>();
  readonly #tried: Set<string>;

  constructor(problem: SearchProblem, group: SkillGroup, drafts: readonly CaseIn<"train">[]) {
    this.#problem = problem;
    this.#group = group;
    this.#members = memberProblemsOf(problem, group).map((member) => ({
      source: new ProposalSource(member, drafts),
      proposer: member.options.proposer,
    }));
    this.#tried = new Set([problem.subject.skill.description]);
  }

  async proposeFor(round: number, search: SearchState): Promise<RoundProposal> {
    const group = this.#group;
    const joint = buildBrief(this.#problem, search, round, []);
    const answers: RoundProposal[] = [];
    for (const [index, { source }] of this.#members.entries())
      answers.push(await source.proposeWith(round, (refused) => this.#briefFor(index, joint, refused)));

    const current = group.descriptionsIn(search.incumbent.description);
    const proposed = answers.flatMap(({ candidates }, index) => candidates.map((one) => ({ ...one, index })));
    for (const { description, approach } of proposed) this.#approaches.set(description, approach);
    this.#texts.unshift(
      answers.map(({ candidates }) => candidates.flatMap((one) => (one.refused ? [] : one.description))),
    );
    const refused = proposed.flatMap(({ description, approach, refused: reason, index }) =>
      reason
        ? {
            description: group.describe(current.with(index, description)),
            approach,
            refused: `for ${group.names[index]}, ${reason}`,
          }
        : [],
    );
    const { combined, isAll } = await this.#combine(
      current,
      mostCandidatesOfGroup(this.#problem, group, round),
    );
    const diagnoses = answers.flatMap(({ diagnosis }, index) =>
      diagnosis ? `${group.names[index]}: ${diagnosis}` : [],
    );
    return {
      candidates: [...refused, ...combined],
      diagnosis: diagnoses.join("\n") || null,
      exhausted: isAll && answers.every(({ exhausted }) => exhausted),
    };
  }

  /** `isAll` is false if combinations are left over for a later round. */
  async #combine(
    current: Combination,
    most: number,
  ): Promise<{ combined: ProposedCandidate[]; isAll: boolean }> {
    const combined: ProposedCandidate[] = [];
    for (const combination of listCombinations(current, this.#texts)) {
      const description = this.#group.describe(combination);
      if (this.#tried.has(description)) continue;
      if (combined.length >= Math.max(1, most)) return { combined, isAll: false };
      this.#tried.add(description);
      const approaches = combination.flatMap((text) => this.#approaches.get(text) ?? []);
      combined.push({
        description,
        approach: approaches.join("; ") || null,
        refused: await this.#refusalOf(description),
      });
    }
    return { combined, isAll: true };
  }

  /** Descriptions that each fit in the agent's list may not fit together. */
  async #refusalOf(description: string): Promise<string | null> {
    const originals = this.#group.membersWith();
    for (const [index, { skill, siblings }] of this.#group.membersWith(description).entries()) {
      const old = (originals[index] as Subject).skill;
      const refusal =
        old.description !== skill.description &&
        (await whyListingRefuses(this.#problem.run, { skill: old, siblings }, skill.description));
      if (refusal) return refusal;
    }
    return null;
  }

  /** It is made from the group's brief alone, so it too has nothing of a validation case. */
  #briefFor(index: number, joint: Brief, refusedThisRound: readonly ProposedCandidate[]): Brief {
    const group = this.#group;
    const { skill, siblings } = group.membersWith(joint.skill.description)[index] as Subject;
    const others = siblings.slice(0, group.names.length - 1);
    const train = group.resultsOf(skill.name, joint.train).map((result) => {
      const owner = others.find(({ name }) => name === result.expectedSkill);
      return { ...result, borrowedFrom: result.borrowedFrom ?? owner?.name ?? null };
    });
    const refused = refusedThisRound.map(({ description, refused }) => ({
      description,
      refused,
      train: null,
      failed: [],
    }));
    return structuredClone({
      ...joint,
      skill: { name: skill.name, description: skill.description, body: skill.body },
      siblings: [...others.map(({ name, description }) => ({ name, description })), ...joint.siblings],
      rewrittenWith: others.map(({ name }) => name),
      train,
      earlier: [...this.#earlierOf(index, joint.earlier), ...refused],
      count: this.#members[index]?.proposer.mostCandidates(joint.round) ?? joint.count,
    });
  }

  /** Each of a skill's own candidates once, with the results of the best combination that it was in. */
  #earlierOf(index: number, earlier: readonly EarlierCandidate[]): EarlierCandidate[] {
    const textOf = (description: string): string => this.#group.descriptionsIn(description)[index] ?? "";
    const byText = groupBy(earlier, ({ description }) => textOf(description));
    byText.delete(textOf(this.#problem.subject.skill.description));
    const rank = ({ train, refused }: EarlierCandidate): number => train?.f1 ?? (refused ? -2 : -1);
    return [...byText].map(([description, all]) => ({
      ...all.reduce((best, next) => (rank(next) > rank(best) ? next : best)),
      description,
    }));
  }
}
