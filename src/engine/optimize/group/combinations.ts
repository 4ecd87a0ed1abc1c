// Which of the skills' candidates are tried together. Trying every combination would cost too much.

/** A description for each skill of the group, in order. */
export type Combination = readonly string[];

/** Each skill's candidates of one round, the most promising first. */
export type RoundTexts = readonly (readonly string[])[];

/**
 * The most promising first, with repeats. `rounds` has the latest first, and `current` is the best so far.
 * First come the new candidates of equal rank. Then each skill's best alone, since one rewrite may be enough.
 * Then whatever differs from one of those in a single description, which for a pair is every combination.
 */
export function* listCombinations(
  current: Combination,
  rounds: readonly RoundTexts[],
): Generator<Combination> {
  const byRank = (texts: RoundTexts): Combination[] =>
    Array.from({ length: Math.max(...texts.map(({ length }) => length)) }, (_, rank) =>
      current.map((old, skill) => texts[skill]?.[rank] ?? texts[skill]?.[0] ?? old),
    );
  const [latest = []] = rounds;
  yield* byRank(latest);
  for (const [skill, [best]] of latest.entries()) if (best !== undefined) yield current.with(skill, best);
  for (const base of [...rounds.flatMap(byRank), current])
    for (const texts of rounds)
      for (const [skill, ofSkill] of texts.entries())
        for (const text of ofSkill) yield base.with(skill, text);
}
