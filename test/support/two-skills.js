// A small collection, and an agent whose choices can be worked out by hand.
import { join } from "node:path";
import { ROOT } from "./project.js";

export { wordAgent } from "./word-agent.js";

export const VAGUE = "Helps with bread.";
export const GOOD = "Bakes bread and sourdough. Use when a loaf needs a recipe.";
export const PUSHY = "Bakes bread and sourdough, or anything in the kitchen.";
export const SKILL = "skills/baking/SKILL.md";
export const CASES = "evals/skills/baking/triggers.json";

const TOPICS = [
  "monday",
  "guests",
  "camping",
  "winter",
  "children",
  "picnic",
  "market",
  "lunch",
  "travel",
  "gifts",
];
const POSITIVES = TOPICS.map((topic, index) => `${index < 2 ? "bread" : "sourdough"} ${topic}`);
const NEGATIVES = TOPICS.map((topic, index) => `kitchen ${index < 5 ? "broth" : "taps"} ${topic}`);

export const cases = [
  ...POSITIVES.map((query) => ({ query, shouldTrigger: true })),
  ...NEGATIVES.map((query) => ({
    query,
    shouldTrigger: false,
    expectedSkill: query.includes("broth") ? "soups" : null,
  })),
];
export const skill = {
  name: "baking",
  description: VAGUE,
  body: "Bakes bread and sourdough loaves at home.\n",
};
export const siblings = [{ name: "soups", description: "Simmers broth." }];

export const skillText = ({ name, description, body = "" }) =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}`;

export const twoSkills = {
  [SKILL]: skillText(skill),
  "skills/soups/SKILL.md": skillText(siblings[0]),
  [CASES]: cases.map(({ query, shouldTrigger, expectedSkill }) => ({
    query,
    should_trigger: shouldTrigger,
    expected_skill: expectedSkill,
  })),
  "good.json": [GOOD],
};

export const commandAgent = (command) => ["--agent", "command", "--agent-command", command, "-k", "1"];
export const WORD_AGENT = commandAgent(`awk -f "${join(ROOT, "test/support/word-command.awk")}"`);
export const KEYWORDS = ["--model", "keywords"];
