import leven from "leven";

const SHORTEST_PART = 3;

/** The name that `typed` is most likely a slip for, or a part of. */
function nearestName(typed: string, names: readonly string[]): string | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  const wanted = bare(typed);
  const most = Math.max(wanted.length > SHORTEST_PART ? 2 : 1, Math.floor(wanted.length / 4));
  const distance = (name: string): number => {
    const edits = leven(wanted, name, { maxDistance: most + 1 });
    if (edits <= most) return edits;
    const isPart = wanted.length >= SHORTEST_PART && name.includes(wanted);
    return isPart ? most + name.length : Infinity;
  };
  return names
    .map((name) => ({ name, distance: distance(bare(name)) }))
    .filter((near) => near.distance < Infinity)
    .sort((a, b) => a.distance - b.distance)[0]?.name;
}

/** A question with a space after it, or nothing. */
export function didYouMean(typed: string, names: readonly string[]): string {
  const name = nearestName(typed, names);
  return name === undefined ? "" : `Did you mean ${name}? `;
}
