// Two skills that take each other's requests, and an agent on which neither rewrite helps alone.
// It loads the one skill whose description has the request's first word. If both have it, or neither, it guesses wrong.
import { skillText } from "./two-skills.js";

export const OLD = {
  invoices: "Handles bill and receipt papers.",
  expenses: "Handles receipt and bill papers.",
};
export const NEW = { invoices: "Handles bill papers.", expenses: "Handles receipt papers." };
const WORDS = { invoices: "bill", expenses: "receipt" };
const otherOf = (name) => (name === "invoices" ? "expenses" : "invoices");

const TOPICS = "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima".split(" ");

/** The descriptions tell the skills apart only if each has its own word, and not the other's. */
export function pairAgent({ query, skills }) {
  const [word] = query.split(" ");
  const owner = Object.keys(WORDS).find((name) => WORDS[name] === word);
  const has = (name, text) => skills.find((skill) => skill.name === name).description.includes(text);
  if (!owner) return skills.flatMap(({ name }) => (has(name, word) ? name : []));
  const isClear = Object.keys(WORDS).every(
    (name) => has(name, WORDS[name]) && !has(name, WORDS[otherOf(name)]),
  );
  return [isClear || /alpha|bravo|charlie/.test(query) ? owner : otherOf(owner)];
}

export const casesOf = (name, topics = TOPICS) => [
  ...topics.map((topic) => ({ query: `${WORDS[name]} ${topic}`, should_trigger: true })),
  ...topics.slice(0, 6).map((topic) => ({ query: `weather ${name[0]}${topic}`, should_trigger: false })),
];

export const pairSkills = Object.fromEntries(
  Object.entries(OLD).map(([name, description]) => [
    `skills/${name}/SKILL.md`,
    skillText({ name, description, body: `Files each ${WORDS[name]} by its date.\n` }),
  ]),
);

export const confusedPair = {
  ...pairSkills,
  "evals/skills/invoices/triggers.json": casesOf("invoices"),
  "evals/skills/expenses/triggers.json": casesOf("expenses"),
};

/** A drafter function. Its drafts say which skill and purpose they were written for. */
export function pairDrafter({ name, purpose, positives, negatives, drafted }) {
  const many = (length, word, shouldTrigger) =>
    Array.from({ length }, (_, index) => ({
      query: `${word} ${purpose}${name[0]}${drafted.length}x${index}`,
      shouldTrigger,
    }));
  return [...many(positives, WORDS[name], true), ...many(negatives, "weather", false)];
}
