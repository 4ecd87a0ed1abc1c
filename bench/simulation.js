// A simulated agent whose truth is known: it fires with probability sigmoid(level + case offset + wording offset).
import seedrandom from "seedrandom";
import { candidatesWanted } from "../dist/core/defaults.js";

export const SKILL = "target";
export const ORIGINAL = "The original.";
export const ROUNDS = 5;
export const RUNS = 3;
export const CASE_SD = 3;
const SIBLING_CASES = 10;
/** How many candidates the model proposer writes in each round. */
const BUILT_IN = Array.from({ length: ROUNDS }, (_, index) => candidatesWanted(index + 1));
const MEMORISED = 0.99;

export const sigmoid = (x) => 1 / (1 + Math.exp(-x));
/** Draws from the standard normal distribution. */
export const normalFrom = (random) => () =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const lateral = { original: [1, -3], candidates: [1, -3] };
const oneGood = { original: [0, -3], candidates: [0, -3], good: [4, -4] };

/** Levels are for [positives, negatives, a sibling's positives]. `good` is one of the first four candidates. */
export const SCENARIOS = {
  "no-op": { ...lateral, wordingSd: 0 },
  lateral,
  pushy: { ...lateral, candidates: [3, -1] },
  "one good": oneGood,
  memorises: { ...lateral, memorises: 1 },
  "good, but steals": { original: [0, -3, -3], candidates: [0, -3, -3], good: [4, -4, 1] },
  "lateral, deterministic": { ...lateral, deterministic: true },
  "good, with a sibling": { original: [0, -3, -3], candidates: [0, -3, -3], good: [4, -4, -4] },
  "one modestly good": { ...oneGood, good: [2, -4] },
  "lateral, wording sd 2": { ...lateral, wordingSd: 2 },
  "memorises, wording sd 2": { ...lateral, memorises: 1, wordingSd: 2 },
  "lateral, exhaustive": { ...lateral, exhaustive: true },
  "lateral, 7 candidates": { ...lateral, perRound: BUILT_IN },
  "memorises, 7 candidates": { ...lateral, memorises: 1, perRound: BUILT_IN },
  "one good, 7 candidates": { ...oneGood, perRound: BUILT_IN },
};

/** The agent is nearly deterministic, and the candidates of a run tend to be good or poor together. */
const realistic = {
  original: [0.4, -6],
  sharpness: 3,
  memorises: 0.5,
  drawCandidates(normal) {
    const shared = normal();
    return () => {
      const gain = 2 + (1.5 * (shared + normal())) / Math.SQRT2;
      return [0.4 + gain, -6 + gain / 4 + normal() / 2];
    };
  },
};

/** These are run only with a drafter. */
export const DRAFTER_SCENARIOS = {
  realistic,
  "realistic, 7 candidates": { ...realistic, perRound: BUILT_IN },
  "lateral, favoured by the drafts": { ...lateral, favour: 1 },
};

/** One skill with `size` cases, half of them positive, its candidates and its drafter. */
export function simulate(scenario, size, seed, wrongLabels = 0) {
  const {
    wordingSd = 1,
    sharpness = 1,
    memorises = 0,
    favour = 0,
    deterministic = false,
    perRound = Array(ROUNDS).fill(1),
  } = scenario;
  const random = seedrandom.alea(seed);
  const normal = normalFrom(random);
  const truths = new Map();
  const draw = (count, kind) =>
    Array.from({ length: count }, (_, index) => {
      const query = `k${kind}n${index}`;
      truths.set(query, { kind, offset: CASE_SD * normal() });
      return { query, shouldTrigger: kind !== 1 };
    });
  const cases = [...draw(size / 2, 0), ...draw(size / 2, 1)];
  const siblings =
    scenario.original.length > 2
      ? [{ name: "sibling", description: "Other.", cases: draw(SIBLING_CASES, 2) }]
      : [];

  const chance = (logit) => (deterministic ? Number(logit > 0) : sigmoid(sharpness * logit));
  const describe = (levels) => ({
    levels,
    chances: new Map(
      [...truths].map(([query, { kind, offset }]) => [
        query,
        chance(levels[kind] + offset + wordingSd * normal()),
      ]),
    ),
  });
  const rounds = perRound.map((length, round) =>
    Array.from({ length }, (_, index) => `Candidate ${round}-${index}.`),
  );
  const candidates = rounds.flat();
  const good = scenario.good ? candidates[Math.floor(random() * 4)] : null;
  const levelsOfCandidate = scenario.drawCandidates?.(normal) ?? (() => scenario.candidates);
  const descriptions = new Map([
    [ORIGINAL, describe(scenario.original)],
    ...candidates.map((text) => [text, describe(text === good ? scenario.good : levelsOfCandidate())]),
  ]);
  const memorised = new Map();

  return {
    cases,
    siblings,
    good,
    fires: (description, query) => random() < descriptions.get(description).chances.get(query),
    /** A wrongly labelled draft is a case of the other kind. `favour` is what a rewrite gains on drafts alone. */
    draft: ({ positives, negatives }) =>
      [...Array(positives).fill(true), ...Array(negatives).fill(false)].map((shouldTrigger) => {
        const query = `d${truths.size}`;
        const [kind, offset] = [Number(shouldTrigger === random() < wrongLabels), CASE_SD * normal()];
        truths.set(query, { kind, offset });
        for (const [text, { levels, chances }] of descriptions) {
          const bias = text === ORIGINAL ? 0 : shouldTrigger ? favour : -favour;
          chances.set(query, chance(levels[kind] + offset + bias + wordingSd * normal()));
        }
        return { query, shouldTrigger };
      }),
    /** A memoriser gets right a share of the train errors that it has been shown, in this round or an earlier one. */
    propose(round, trainErrors) {
      const texts = rounds[round - 1];
      for (const { query, shouldTrigger } of memorises ? trainErrors : []) {
        memorised.set(query, shouldTrigger ? MEMORISED : 1 - MEMORISED);
      }
      for (const text of texts) {
        for (const [query, firing] of memorised)
          if (memorises === 1 || random() < memorises) descriptions.get(text).chances.set(query, firing);
      }
      return texts;
    },
    /** On endless new cases, half of them positive, each judged by two trials of three. */
    trueF1(description) {
      const [recall, falseTriggers] = descriptions
        .get(description)
        .levels.map((level) =>
          meanOverNormal(
            level,
            Math.hypot(CASE_SD, wordingSd),
            (logit) => chance(logit) ** 2 * (3 - 2 * chance(logit)),
          ),
        );
      return (2 * recall) / (1 + recall + falseTriggers);
    },
  };
}

function meanOverNormal(centre, sd, value) {
  const points = Array.from({ length: 1000 }, (_, index) => (index - 499.5) / 100);
  const weighted = (term) => points.reduce((sum, z) => sum + Math.exp((-z * z) / 2) * term(z), 0);
  return weighted((z) => value(centre + sd * z)) / weighted(() => 1);
}
