// Which queries are nearly the same: those that share more than 80% of their words.
import { jaccard, oneLine, words } from "../../util/text.js";

const NEAR_DUPLICATE_OVERLAP = 0.8;

interface Entry<T> {
  item: T;
  index: number;
  words: ReadonlySet<string>;
  /** A bit for each word, so that most pairs are told apart without reading their words. */
  bits: number;
  /** The lists of the index that it is in. */
  places: { word: Word<T>; left: number }[];
  grouped: boolean;
}

interface Word<T> {
  id: number;
  uses: number;
  /** The entries that have it among their rarest words, by their size and by how many words are left from it on. */
  lists: { size: number; left: number; entries: Entry<T>[] }[];
}

export function wordsOfQuery(query: string): Set<string> {
  const found = words(query);
  return new Set(found.length > 0 ? found : [oneLine(query)]);
}

export function areNearDuplicates(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  return jaccard(a, b) > NEAR_DUPLICATE_OVERLAP;
}

/**
 * Groups that near-duplicates link, breadth first and in the order given. The split depends on that order.
 * An item's search ends after `mostMisses` comparisons that find nothing.
 */
export function groupNearDuplicates<T>(
  items: readonly T[],
  wordsOf: (item: T) => ReadonlySet<string>,
  mostMisses = Infinity,
): T[][] {
  const entries = items.map(
    (item, index): Entry<T> => ({ item, index, words: wordsOf(item), bits: 0, places: [], grouped: false }),
  );
  indexRarestWords(entries);
  const groups: T[][] = [];
  for (const first of entries) {
    if (first.grouped) continue;
    first.grouped = true;
    const group = [first];
    for (const member of group) for (const other of takeNearDuplicates(member, mostMisses)) group.push(other);
    groups.push(group.map(({ item }) => item));
  }
  return groups;
}

/**
 * Near-duplicates must share one of the rarest fifth of their words, so only such pairs are compared.
 * This is prefix and position filtering (Xiao, Wang, Lin and Yu, 2008).
 */
function indexRarestWords<T>(entries: readonly Entry<T>[]): void {
  const vocabulary = new Map<string, Word<T>>();
  const wordOf = (text: string): Word<T> => {
    const word = vocabulary.get(text) ?? { id: vocabulary.size, uses: 0, lists: [] };
    if (word.uses++ === 0) vocabulary.set(text, word);
    return word;
  };
  const counted = entries.map((entry) => ({ entry, found: [...entry.words].map(wordOf) }));
  for (const { entry, found } of counted) {
    const size = found.length;
    for (const [position, word] of found.sort((a, b) => a.uses - b.uses || a.id - b.id).entries()) {
      entry.bits ^= 1 << (word.id % 32);
      const left = size - position;
      if (word.uses === 1 || left < wholeAbove(NEAR_DUPLICATE_OVERLAP * size)) continue;
      const list = word.lists.find((one) => one.size === size && one.left === left);
      if (list) list.entries.push(entry);
      else word.lists.push({ size, left, entries: [entry] });
      entry.places.push({ word, left });
    }
  }
}

/** The member's near-duplicates that are in no group yet, which it marks as grouped. */
function takeNearDuplicates<T>(member: Entry<T>, mostMisses: number): Entry<T>[] {
  const taken: Entry<T>[] = [];
  let misses = 0;
  for (const { word, left } of member.places) {
    for (const list of word.lists) {
      const total = member.words.size + list.size;
      const fewestShared = wholeAbove((NEAR_DUPLICATE_OVERLAP * total) / (1 + NEAR_DUPLICATE_OVERLAP));
      if (Math.min(left, list.left) < fewestShared) continue;
      const mostUnshared = total - 2 * fewestShared;
      const { entries } = list;
      for (let at = entries.length - 1; at >= 0 && misses < mostMisses; at--) {
        const other = entries[at] as Entry<T>;
        const isClose = !other.grouped && countBits(member.bits ^ other.bits) <= mostUnshared;
        if (isClose && areNearDuplicates(member.words, other.words)) {
          other.grouped = true;
          taken.push(other);
        }
        // Whatever has a group leaves the list, so that it is passed over only once.
        if (other.grouped) entries.copyWithin(at, -1).pop();
        else misses++;
      }
    }
  }
  return taken.sort((a, b) => a.index - b.index);
}

/** The next whole number, also where rounding has left `value` just short of one. */
function wholeAbove(value: number): number {
  return Math.floor(value + 1e-9) + 1;
}

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
