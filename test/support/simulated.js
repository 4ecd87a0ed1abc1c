import seedrandom from "seedrandom";

export const TARGET = "target";

/** `count` cases of each label, named p0, p1, … and n0, n1, …. The first two in five of each are validation. */
export function pinnedCases(count = 10) {
  return ["p", "n"].flatMap((kind) =>
    Array.from({ length: count }, (_, index) => ({
      query: `${kind}${index}`,
      shouldTrigger: kind === "p",
      split: index < 0.4 * count ? "validation" : "train",
    })),
  );
}

/** An agent from `fires(description, query, run)`. */
export const agentOf =
  (fires) =>
  ({ query, skills, run }) =>
    fires(skills.find(({ name }) => name === TARGET).description, query, run) ? [TARGET] : [];

/** Fires on the queries that a description lists. */
export const listed = (description, query) => description.split(/\W+/).includes(query);

/** Noisy, yet the same whenever the same trial is run. A description that starts with "Good" is better. */
export const noisy = (seed) => (description, query, run) => {
  const draw = (...key) => seedrandom.alea(JSON.stringify([seed, ...key]))();
  const right = description.startsWith("Good") ? 0.9 : 0.2 + 0.8 * draw(query);
  return draw(description, query, run) < right === query.startsWith("p");
};

/** A proposer of one description a round. */
export const inTurn =
  (...descriptions) =>
  ({ round }) =>
    descriptions.slice(round - 1, round);

export const search = (original, fires, ...candidates) => ({
  skill: { name: TARGET, description: original },
  cases: pinnedCases(),
  agent: agentOf(fires),
  proposer: inTurn(...candidates),
});
