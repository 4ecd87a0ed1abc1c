// Shortens a description greedily, by removing the parts that the train cases need least.

import type { Brief, Proposal } from "../../core/ports.js";
import { isExclusion } from "../../core/skills/exclusions.js";
import { codePoints, excerpt, oneLine } from "../../util/text.js";
import { findCuts, type TextCut } from "./cuts.js";
import type { Fitness } from "./fitness.js";

/** Cutting stops at this share of the original length. A few train cases would allow more cuts than is safe. */
const TARGET_SHARE = 0.55;
/** The target rises by this much for each earlier candidate, so that the next one cuts less. */
const TARGET_STEP = 0.08;
/** No cut takes it below this share, unless --max-length asks for that. */
const MIN_SHARE = 0.35;
/** A language model heeds "Not for ..." far more than the local agent does, so such a sentence is cut last. */
const EXCLUSION_PENALTY = 0.001;
/** A fall in fitness of this much means that a train case broke. */
const BROKEN_CASE_LOSS = 0.5;

/** Shorter versions of the description, the most promising first. There may be repeats. */
export async function* shortenCandidates(
  brief: Brief,
  fitness: Fitness,
): AsyncGenerator<Proposal["candidates"][number]> {
  const toCandidate = (cuts: readonly TextCut[]): Proposal["candidates"][number] => ({
    description: cuts.at(-1)?.remaining ?? brief.skill.description,
    approach: `Cuts what the train cases need least: ${cuts.map(({ removed }) => excerpt(removed, 50)).join(", ")}`,
  });
  const first = await cutGreedily(brief, fitness, null);
  yield toCandidate(first);
  // If that candidate loses a case, one of its cuts is the cause, most likely a long one.
  // So try sparing each.
  for (const { removed } of first.toSorted((a, b) => b.removed.length - a.removed.length))
    yield toCandidate(await cutGreedily(brief, fitness, removed));
  for (let count = first.length - 1; count > 0; count--) yield toCandidate(first.slice(0, count));
}

/** Takes the cut that costs least fitness for each character, until the text is short enough. */
async function cutGreedily(
  { skill, earlier, keep, maxLength }: Brief,
  fitness: Fitness,
  spared: string | null,
): Promise<TextCut[]> {
  const length = codePoints(skill.description);
  const target = Math.min(maxLength, (TARGET_SHARE + TARGET_STEP * earlier.length) * length);
  const floor = maxLength < TARGET_SHARE * length ? 0 : MIN_SHARE * length;
  const wanted = keep.map(oneLine).filter((text) => skill.description.includes(text));
  const cuts: TextCut[] = [];
  for (let text = skill.description; codePoints(text) > target || countForbiddenMarks(text) > 0; ) {
    const current = await fitness(text);
    let best: { cut: TextCut; cost: number } | null = null;
    for (const cut of findCuts(text)) {
      const { removed, remaining } = cut;
      const isSpared = spared !== null && (spared.includes(removed) || removed.includes(spared));
      if (isSpared || codePoints(remaining) < floor || !wanted.every((part) => remaining.includes(part)))
        continue;
      const loss = current - (await fitness(remaining));
      const penalty = isExclusion(removed) ? EXCLUSION_PENALTY : 0;
      const cost =
        loss / (text.length - remaining.length) +
        penalty -
        (countForbiddenMarks(text) - countForbiddenMarks(remaining));
      if (loss < BROKEN_CASE_LOSS && cost < (best?.cost ?? Infinity)) best = { cut, cost };
    }
    if (!best) break;
    cuts.push(best.cut);
    text = best.cut.remaining;
  }
  return cuts;
}

/** A candidate may not hold "<", ">" or "---", though an author's text may. So cuts that remove them go first. */
function countForbiddenMarks(text: string): number {
  return text.match(/[<>]|---/g)?.length ?? 0;
}
