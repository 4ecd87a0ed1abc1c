// Three skills with cases, some of which they share. The word agent loads a skill for any word of its description.
import { skillText } from "./two-skills.js";

const TOPICS = "monday guests camping winter children picnic market lunch travel gifts".split(" ");
const about = (word, count = 10) => TOPICS.slice(0, count).map((topic) => `${word} ${topic}`);
const rows = (queries, should_trigger, expected_skill) =>
  queries.map((query) => ({ query, should_trigger, expected_skill }));

export const DESCRIPTIONS = {
  baking: "Bakes bread.",
  soups: "Simmers broth or stew.",
  salads: "Tosses lettuce.",
};
export const skillPath = (name) => `skills/${name}/SKILL.md`;
export const casesPath = (name) => `evals/skills/${name}/triggers.json`;
export const described = (name, description) => skillText({ name, description, body: "Text.\n" });

/** Baking misses its sourdough cases (F1 0.33), soups takes two of salads' (0.91), and salads misses those (0.89). */
export const threeSkills = {
  ...Object.fromEntries(
    Object.entries(DESCRIPTIONS).map(([name, text]) => [skillPath(name), described(name, text)]),
  ),
  [casesPath("baking")]: [
    ...rows([...about("bread", 2), ...about("sourdough", 8)], true),
    ...rows(about("broth", 4), false, "soups"),
    ...rows(about("taps", 6), false),
  ],
  [casesPath("soups")]: [
    ...rows(about("broth"), true),
    ...rows(about("stew", 2), false, "salads"),
    ...rows(about("taps", 8), false),
  ],
  [casesPath("salads")]: [
    ...rows([...about("lettuce", 8), ...about("stew", 2)], true),
    ...rows(about("taps"), false),
  ],
};

/** The different queries among its 60 cases. */
export const QUERIES = 40;
