// A model that drafts and labels cases for the project of two skills. Its answers depend on the prompt alone.

const materialOf = (prompt) => JSON.parse(prompt.slice(prompt.indexOf("{"), prompt.indexOf("\n}\n") + 2));

export const asksForDrafts = (prompt) => /^Write \d+ requests that should trigger/m.test(prompt);
export const asksForLabels = (prompt) => /^Label each of the \d+ requests/m.test(prompt);

export const draftsAnswer = (positives, negatives) =>
  JSON.stringify({
    situations: [],
    should_trigger: positives.map((query) => ({ query })),
    near_misses: negatives.map(([query, belongs_to = ""]) => ({ query, belongs_to })),
  });

export const labelsAnswer = (prompt, loadOf) =>
  JSON.stringify({
    labels: materialOf(prompt).requests.map(({ id, query }) => ({ id, need: "n", load: loadOf(query) })),
  });

/** Null for any other prompt. A draft has "probe" in it if its writer saw the description, and "blind" if not. */
export function scriptedDrafter(prompt) {
  if (asksForLabels(prompt))
    return labelsAnswer(prompt, (query) => (query.startsWith("kitchen") ? "no" : "yes"));
  if (!asksForDrafts(prompt)) return null;
  const { skill, present_description, written_before } = materialOf(prompt);
  const [, positives, negatives] = /^Write (\d+) requests.* (\d+) near misses/m.exec(prompt);
  const tag = `${present_description ? "probe" : "blind"}${skill.name[0]}${written_before.length}x`;
  const many = (length, queryOf) => Array.from({ length }, (_, index) => queryOf(index));
  const [usual, rare] = skill.name === "soups" ? ["chowder", "broth"] : ["sourdough", "bread"];
  const rival = skill.name === "soups" ? ["bread", "baking"] : ["broth", "soups"];
  return draftsAnswer(
    many(positives, (index) => `${index % 4 ? usual : rare} ${tag}${index}`),
    many(negatives, (index) =>
      index % 2 ? [`kitchen taps ${tag}${index}`] : [`kitchen ${rival[0]} ${tag}${index}`, rival[1]],
    ),
  );
}
