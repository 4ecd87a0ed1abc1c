// Shortens a description greedily, by removing the parts that the train cases need least.
import { isExclusion } from "../../core/exclusions.js";
import type { Brief, Proposal } from "../../core/ports.js";
import { codePoints, excerpt, oneLine } from "../../core/text.js";
import { type Cut, cutsOf } from "./cuts.js";
import type { Fitness } from "./fitness.js";

/** Cutting stops at this share of the original length. A few train cases would allow more cuts than is safe. */
const AIM = 0.55;
/** The target rises by this much for each earlier candidate, so that the next one cuts less. */
const RETREAT = 0.08;
/** No cut takes it below this share, unless --max-length asks for that. */
const FLOOR = 0.35;
/** A language model heeds "Not for ..." far more than the local agent does, so such a sentence is cut last. */
const EXCLUSION_PRICE = 0.001;
/** A fall in fitness of this much means that a train case broke. */
const VETO = 0.5;

/** Shorter versions of the description, the most promising first. There may be repeats. */
export async function* trimmed(
  brief: Brief,
  fitness: Fitness,
): AsyncGenerator<Proposal["candidates"][number]> {
  const draftOf = (cuts: readonly Cut[]): Proposal["candidates"][number] => ({
    description: cuts.at(-1)?.left ?? brief.skill.description,
    approach: `Cuts what the train cases need least: ${cuts.map(({ removed }) => excerpt(removed, 50)).join(", ")}`,
  });
  const first = await cheapestCuts(brief, fitness, null);
  yield draftOf(first);
  // If that candidate loses a case, one of its cuts is the cause, most likely a long one.
  // So try sparing each.
  for (const { removed } of first.toSorted((a, b) => b.removed.length - a.removed.length))
    yield draftOf(await cheapestCuts(brief, fitness, removed));
  for (let count = first.length - 1; count > 0; count--) yield draftOf(first.slice(0, count));
}

/** Takes the cut that costs least fitness for each character, until the text is short enough. */
async function cheapestCuts(
  { skill, earlier, keep, maxLength }: Brief,
  fitness: Fitness,
  spared: string | null,
): Promise<Cut[]> {
  const length = codePoints(skill.description);
  const aim = Math.min(maxLength, (AIM + RETREAT * earlier.length) * length);
  const floor = maxLength < AIM * length ? 0 : FLOOR * length;
  const wanted = keep.map(oneLine).filter((text) => skill.description.includes(text));
  const cuts: Cut[] = [];
  for (let text = skill.description; codePoints(text) > aim || unfitMarks(text) > 0; ) {
    const reached = await fitness(text);
    let best: { cut: Cut; price: number } | null = null;
    for (const cut of cutsOf(text)) {
      const { removed, left } = cut;
      const isSpared = spared !== null && (spared.includes(removed) || removed.includes(spared));
      if (isSpared || codePoints(left) < floor || !wanted.every((part) => left.includes(part))) continue;
      const loss = reached - (await fitness(left));
      const surcharge = isExclusion(removed) ? EXCLUSION_PRICE : 0;
      const price = loss / (text.length - left.length) + surcharge - (unfitMarks(text) - unfitMarks(left));
      if (loss < VETO && price < (best?.price ?? Infinity)) best = { cut, price };
    }
    if (!best) break;
    cuts.push(best.cut);
    text = best.cut.left;
  }
  return cuts;
}

/** A candidate may not hold "<", ">" or "---", though an author's text may. So cuts that remove them go first. */
function unfitMarks(text: string): number {
  return text.match(/[<>]|---/g)?.length ?? 0;
}
