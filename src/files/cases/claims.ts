// Turns rows into each skill's cases. In a file that skills share, one row can be a case of several.
import type { TriggerCase } from "../../core/cases.js";
import type { Origin, Remark } from "../../core/remarks.js";
import { excerpt } from "../../core/text.js";
import type { Demand } from "./graders.js";
import type { Row } from "./row.js";

export interface FoundCase extends TriggerCase {
  origin: Origin;
  expectedSkill: string | null;
}

export interface Claim {
  /** Null if nothing says which skill the case is for. It may name a skill that does not exist. */
  skill: string | null;
  item: FoundCase;
  row: Row;
}

/** The skills that a file's rows may be for. */
interface Audience {
  /** The skill that the file belongs to, by its location or by --cases. */
  owner: string | null;
  /** Whether the owner comes from the location. If so, an unknown name is probably the owner's old name. */
  byPlace: boolean;
  /** For a file with no owner: the one skill that it could be for, if there is only one. */
  sole: string | null;
  /** The skills beside the file. */
  near: readonly string[];
  /** The skill's real name, for a name as the file writes it: a folder's name or `plugin:name`. */
  nameOf(written: string): string | null;
}

type Verdict = [skill: string | null, shouldTrigger: boolean, rival?: string | null | undefined];

export class Claims {
  readonly all: Claim[];
  readonly remarks: Remark[] = [];
  readonly #file: string;
  readonly #audience: Audience;
  /** The skills that the file names. */
  readonly #named: string[];
  readonly #hasUnnamedPositive: boolean;
  readonly #oldNames = new Set<string>();

  constructor(rows: readonly Row[], file: string, audience: Audience) {
    this.#file = file;
    this.#audience = audience;
    this.#named = [...new Set(rows.flatMap(namesIn).flatMap((name) => audience.nameOf(name) ?? []))];
    this.#hasUnnamedPositive = rows.some(isUnnamedPositive);
    this.all = rows.flatMap((row) => this.#claimsOf(row));
  }

  #claimsOf(row: Row): Claim[] {
    const { query, split, modelLabelled, line } = row;
    const subject = row.subject === null ? this.#audience.owner : this.#orOwner(row, row.subject);
    const verdicts = [
      ...this.#byLabel(row, subject),
      ...row.demands.flatMap((demand) => this.#byDemand(demand, row, subject)),
    ];
    const once = new Map(verdicts.toReversed().map((verdict) => [String(verdict.slice(0, 2)), verdict]));
    return [...once.values()].map(([skill, shouldTrigger, rival]) => {
      const expectedSkill = !shouldTrigger && rival && rival !== skill ? rival : null;
      const origin = { file: this.#file, line };
      return { skill, row, item: { query, shouldTrigger, expectedSkill, split, modelLabelled, origin } };
    });
  }

  #byLabel(row: Row, subject: string | null): Verdict[] {
    const { sole } = this.#audience;
    const winners = row.winners?.map((name) => this.#known(name)) ?? [];
    const rival = winners.find((name) => name !== subject) ?? (row.rival && this.#known(row.rival));
    if (row.label === true) return this.#positives(row, subject, winners);
    if (row.label === null && row.winners === null) return [];
    if (subject !== null) return [[subject, row.label === null && winners.includes(subject), rival]];
    if (row.label === null && winners.length > 0) return winners.map((name) => [name, true]);
    if (sole !== null || this.#hasUnnamedPositive) return [[sole, false, rival]];
    if (rival) return [[rival, false]];
    if (row.demands.length > 0) return [];
    // No skill should load. That makes the row a negative for each skill that the file names.
    return this.#named.length > 0 ? this.#named.map((name) => [name, false]) : [[null, false]];
  }

  #positives(row: Row, subject: string | null, winners: readonly string[]): Verdict[] {
    const { sole, byPlace, nameOf } = this.#audience;
    if (winners.length === 0 || winners.some((name) => name === subject)) return [[subject ?? sole, true]];
    if (subject !== null && (row.subject !== null || byPlace) && winners.some(nameOf)) {
      const problem = `this positive of ${subject} expects ${winners.join(", ")}, and counts for that skill.`;
      this.#remark(row, problem, `If it is a near miss of ${subject}, label it false.`);
    }
    return winners.map((name) => [this.#orOwner(row, name), true]);
  }

  #byDemand({ names, loads }: Demand, row: Row, subject: string | null): Verdict[] {
    const { sole, near, nameOf } = this.#audience;
    const required = row.demands.flatMap((other) =>
      other.loads && other.names.length === 1 ? other.names : [],
    );
    const [winner = row.rival] = [...(row.winners ?? []), ...required];
    const rival = winner && this.#known(winner);
    const last = names.at(-1);
    if (last === undefined)
      return loads || subject ? [[subject ?? sole, loads, rival]] : near.map((name) => [name, false]);
    const here = [...new Set(names.flatMap((name) => nameOf(name) ?? []))];
    if (here.length === 0) return [[loads ? this.#orOwner(row, last) : last, loads, rival]];
    if (!loads || here.length === 1) return here.map((name) => [name, loads, rival]);
    const problem = `any of ${here.join(", ")} passes this case, so it is left out.`;
    this.#remark(row, problem, "Name the one skill that should load.");
    return [];
  }

  #known(written: string): string {
    return this.#audience.nameOf(written) ?? written;
  }

  /** An unknown name counts as the owner's old name, unless the file also uses the owner's present name. */
  #orOwner(row: Row, written: string): string {
    const { owner, byPlace, nameOf } = this.#audience;
    if (nameOf(written) || !byPlace || owner === null || this.#named.includes(owner))
      return this.#known(written);
    const problem = `there is no skill ${excerpt(written)}, so its cases count for ${owner}, whose file this is.`;
    if (!this.#oldNames.has(written)) this.#remark(row, problem, `Write ${owner} there.`);
    this.#oldNames.add(written);
    return owner;
  }

  #remark({ line }: Row, problem: string, cure: string): void {
    this.remarks.push({ file: this.#file, line, problem, cure });
  }
}

export function isUnnamedPositive(row: Row): boolean {
  return row.label === true && namesIn(row).length === 0;
}

function namesIn({ subject, winners, demands }: Row): string[] {
  return [subject ?? [], winners ?? [], demands.flatMap(({ names }) => names)].flat();
}
