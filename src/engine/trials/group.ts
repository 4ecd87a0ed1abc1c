// Skills that are rewritten together. A search treats them as one skill, whose description has a line for each.
import { type Case, caseId } from "../../core/cases/case.js";
import { firesForGroup, type GroupLabels, mergeCasesOf } from "../../core/cases/group-cases.js";
import type { Sibling } from "../../core/cases/sibling-negatives.js";
import type { Subject } from "../../core/cases/subject.js";
import type { ListedSkill } from "../../core/ports.js";
import type { CaseResult } from "../../core/schema/scores.js";
import { caseResult, isScored, type Target } from "../../core/scoring/outcomes.js";
import { pairScores } from "../../core/scoring/paired-scores.js";
import { groupBy } from "../../util/group-by.js";
import { formatChange, joinWithAnd, oneLine } from "../../util/text.js";
import type { Run } from "../run.js";

type Labelled = Pick<Case, "id" | "query" | "shouldTrigger">;

export class SkillGroup {
  readonly names: readonly string[];
  /** The group as one skill, with the merged cases. Its siblings are the skills outside the group. */
  readonly subject: Subject;
  readonly #given: readonly Subject[];
  readonly #settings: Run["settings"];
  readonly #labels = new Map<string, GroupLabels>();

  constructor(run: Run, members: readonly Subject[]) {
    const skills = members.map(({ skill }) => skill);
    const merged = mergeCasesOf(members);
    this.names = skills.map(({ name }) => name);
    this.#given = members;
    this.#settings = run.settings;
    for (const { item, labels } of merged) this.#labels.set(item.id, labels);
    const others = members
      .flatMap(({ siblings }) => siblings)
      .filter(({ name }) => !this.names.includes(name));
    this.subject = {
      skill: {
        name: joinWithAnd(this.names),
        description: this.describe(skills.map(({ description }) => description)),
        body: skills.map(({ body }) => body).join("\n\n"),
      },
      siblings: [...groupBy(others, ({ name }) => name).values()].map(([first]) => first as Sibling),
      cases: merged.map(({ item }) => item),
    };
  }

  /** The group's description, from those of its skills in order. */
  describe(descriptions: readonly string[]): string {
    return this.names
      .map((name, index) => `${oneLine(name)}: ${oneLine(descriptions[index] ?? "")}`)
      .join("\n");
  }

  descriptionsIn(description: string): string[] {
    return description
      .split("\n")
      .map((line, index) => line.slice(oneLine(this.names[index] ?? "").length + 2));
  }

  /** The group's description in a list of skills that has them all. */
  describeListing(skills: readonly ListedSkill[]): string {
    return this.describe(
      this.names.map((name) => skills.find((skill) => skill.name === name)?.description ?? ""),
    );
  }

  /** Each skill with its line of `description` and its own cases. The others of the group are its first siblings. */
  membersWith(description = this.subject.skill.description): [Subject, ...Subject[]] {
    const descriptions = this.descriptionsIn(description);
    const members = this.#given.map(({ skill, cases }, index) => ({
      skill: { ...skill, description: descriptions[index] ?? "" },
      cases,
    }));
    return members.map((member) => ({
      ...member,
      siblings: [
        ...members.flatMap((other) => (other === member ? [] : other.skill)),
        ...this.subject.siblings,
      ],
    })) as Subject[] as [Subject, ...Subject[]];
  }

  /** A draft says only what its own skill should do, since only that label had a second reading. */
  addDraft(name: string, { id, shouldTrigger }: Labelled): void {
    const unwanted = shouldTrigger ? this.names.filter((other) => other !== name) : [name];
    this.#labels.set(id, { wanted: shouldTrigger ? [name] : [], unwanted, sources: [name] });
  }

  /** Any case that is not the group's own is a request of a skill outside it. */
  labelsOf({ id }: Pick<Case, "id">): GroupLabels {
    return this.#labels.get(id) ?? { wanted: [], unwanted: this.names, sources: [] };
  }

  targetOf(item: Labelled): Target {
    return (loaded) => firesForGroup(this.labelsOf(item), loaded);
  }

  /** One of the group's cases as a case of one skill. Null if it says nothing of that skill. */
  caseOf<Item extends Labelled>(name: string, item: Item): Item | null {
    const { wanted, unwanted } = this.labelsOf(item);
    if (!wanted.includes(name) && !unwanted.includes(name)) return null;
    const labelled = { query: item.query, shouldTrigger: wanted.includes(name) };
    const expected = !labelled.shouldTrigger && wanted.length > 0 && { expectedSkill: wanted[0] };
    return { ...item, ...labelled, id: caseId(labelled), ...("expectedSkill" in item && expected) };
  }

  casesOf<Item extends Labelled>(name: string, items: readonly Item[]): Item[] {
    return items.flatMap((item) => this.caseOf(name, item) ?? []);
  }

  /** What the same trials say of one skill alone. */
  resultsOf<Result extends CaseResult>(name: string, results: readonly Result[]): Result[] {
    const { runs, threshold } = this.#settings;
    return this.casesOf(name, results).map((result) => {
      if (!isScored(result)) return result;
      // A case that was scored on a single trial has no others missing.
      const trials = Array.from({ length: result.runs === 1 ? 1 : runs }, (_, index) => {
        const loaded = result.trials[index];
        return loaded ? { loaded } : null;
      });
      return {
        ...result,
        ...caseResult(result, name, trials, threshold),
        endedBy: result.endedBy,
        traces: result.traces,
      };
    });
  }

  /**
   * Names a skill that does worse in `after`, or gives null. Its F1 may not fall, nor may its false triggers rise.
   * `onlyF1` is for the train cases, where a single trial can make a false trigger of noise.
   */
  whyOneLoses(before: readonly CaseResult[], after: readonly CaseResult[], onlyF1 = false): string | null {
    for (const name of this.names) {
      const [old, now] = [this.resultsOf(name, before), this.resultsOf(name, after)];
      const scores = pairScores(old, now);
      if (!scores && now.length > 0 && !onlyF1)
        return `too many trials failed to tell what it does to ${name}`;
      if (!scores) continue;
      const { incumbent, candidate } = scores;
      if (candidate.f1 < incumbent.f1)
        return `it is at the cost of ${name}, whose F1 fell from ${formatChange(incumbent.f1, candidate.f1)}`;
      if (!onlyF1 && candidate.counts.fp > incumbent.counts.fp)
        return `it is at the cost of ${name}, whose false triggers rose from ${incumbent.counts.fp} to ${candidate.counts.fp}`;
    }
    return null;
  }
}
