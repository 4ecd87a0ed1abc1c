// Turns rows into each skill's cases. In a pooled file, one row can be a case of several skills.
import type { TriggerCase } from "../../core/cases.js";
import type { Origin, Remark } from "../../core/remarks.js";
import { didYouMean } from "../../core/suggestion.js";
import { excerpt, plural } from "../../core/text.js";
import type { Row } from "./row.js";

export interface FoundCase extends TriggerCase {
  origin: Origin;
  expectedSkill: string | null;
}

export interface Claim {
  skill: string;
  item: FoundCase;
  row: Row;
}

/** The skills that a file's rows may be for. */
export interface Audience {
  /** The skill that its place or --cases gives the file to. */
  owner: string | null;
  /** Whether that is by place, so that a name which fits no skill is probably an old name of the owner. */
  byPlace: boolean;
  /** Without an owner: the only skill that the file could be for. */
  sole: string | null;
  /** The skills beside the file. */
  near: readonly string[];
  all: readonly string[];
  /** The skill's own name, for its folder's name or `plugin:name`. */
  nameOf(written: string): string | null;
}

type Verdict = [skill: string | null, shouldTrigger: boolean, rival?: string | null | undefined];

export function claimsOf(
  rows: readonly Row[],
  file: string,
  audience: Audience,
): { claims: Claim[]; remarks: Remark[] } {
  const { owner, byPlace, sole, near, all, nameOf } = audience;
  const remarks: Remark[] = [];
  const remark = ({ line }: Row, problem: string, cure: string): void =>
    void remarks.push({ file, line, problem, cure });
  const known = (written: string): string => nameOf(written) ?? written;
  const subjectsOf = (row: Row): string[] =>
    [row.subject ?? [], row.winners ?? [], row.demands.flatMap(({ names }) => names)].flat();
  const named = [...new Set(rows.flatMap(subjectsOf).flatMap((name) => nameOf(name) ?? []))];
  const hasUnnamedPositive = rows.some((row) => row.label === true && subjectsOf(row).length === 0);
  const renamed = new Set<string>();

  /** In a skill's own file, a name that fits no skill is taken for that skill's. */
  const orOwner = (row: Row, written: string): string => {
    if (nameOf(written) || !byPlace || owner === null || named.includes(owner)) return known(written);
    if (!renamed.has(written))
      remark(
        row,
        `there is no skill ${excerpt(written)}, so its cases count for ${owner}, whose file this is.`,
        `Write ${owner} there.`,
      );
    renamed.add(written);
    return owner;
  };

  const byLabel = (row: Row, subject: string | null): Verdict[] => {
    const winners = row.winners?.map(known) ?? [];
    const rival = winners.find((name) => name !== subject) ?? (row.rival && known(row.rival));
    if (row.label === true) {
      if (winners.length === 0 || winners.some((name) => name === subject)) return [[subject ?? sole, true]];
      if (subject !== null && (row.subject !== null || byPlace) && winners.some(nameOf))
        remark(
          row,
          `this positive of ${subject} expects ${winners.join(", ")}, and counts for that skill.`,
          `If it is a near miss of ${subject}, label it false.`,
        );
      return winners.map((name) => [orOwner(row, name), true]);
    }
    if (row.label === null && row.winners === null) return [];
    if (subject !== null) return [[subject, row.label === null && winners.includes(subject), rival]];
    if (row.label === null && winners.length > 0) return winners.map((name) => [name, true]);
    if (sole !== null || hasUnnamedPositive) return [[sole, false, rival]];
    if (rival) return [[rival, false]];
    if (row.demands.length > 0) return [];
    // No skill should load, which is a negative of each that the file is about.
    return named.length > 0 ? named.map((name) => [name, false]) : [[null, false]];
  };

  const byDemands = (row: Row, subject: string | null): Verdict[] => {
    const required = row.demands.flatMap(({ names, loads }) => (loads && names.length === 1 ? names : []));
    const [winner = row.rival] = [...(row.winners ?? []), ...required];
    const rival = winner && known(winner);
    return row.demands.flatMap(({ names, loads }): Verdict[] => {
      if (names.length === 0)
        return loads || subject ? [[subject ?? sole, loads, rival]] : near.map((name) => [name, false]);
      const here = [...new Set(names.flatMap((name) => nameOf(name) ?? []))];
      if (!loads || here.length < 2)
        return (
          here.length > 0 ? here : names.slice(-1).map((name) => (loads ? orOwner(row, name) : name))
        ).map((name) => [name, loads, rival]);
      remark(
        row,
        `any of ${here.join(", ")} passes this case, so it is left out.`,
        "Name the one skill that should load.",
      );
      return [];
    });
  };

  const claims: Claim[] = [];
  const lost = new Map<string | null, Row[]>();
  for (const row of rows) {
    const subject = row.subject === null ? owner : orOwner(row, row.subject);
    const seen = new Set<string>();
    for (const [skill, shouldTrigger, rival] of [...byLabel(row, subject), ...byDemands(row, subject)]) {
      const key = `${shouldTrigger} ${skill}`;
      if (seen.has(key)) continue;
      seen.add(key);
      if (skill === null || nameOf(skill) === null) {
        if (!lost.get(skill)?.push(row)) lost.set(skill, [row]);
        continue;
      }
      const { query, split, modelLabelled, line } = row;
      const expectedSkill = !shouldTrigger && rival && rival !== skill ? rival : null;
      claims.push({
        skill,
        row,
        item: { query, shouldTrigger, expectedSkill, split, modelLabelled, origin: { file, line } },
      });
    }
  }
  for (const [skill, [first, ...others]] of lost) {
    const count = `${plural(others.length + 1, "case")} ${others.length > 0 ? "are" : "is"} left out`;
    if (skill === null)
      remark(
        first as Row,
        `${count}, since nothing says which skill they are for.`,
        'Add "skill" to them, move the file to evals/skills/<skill>/, or name it with --cases.',
      );
    else
      remark(
        first as Row,
        `${count}, since there is no skill ${excerpt(skill)} here.`,
        `${didYouMean(skill, all)}Mend the name, or remove them.`,
      );
  }
  return { claims, remarks };
}
