// Cases and scripts for trials against the scripted model, whichever agent talks to it.
import { onTestFinished } from "vitest";
import { KEY } from "./anthropic.js";
import { project } from "./project.js";
import { scriptedModel } from "./scripted-model.js";
import { CASES, twoSkills, wordAgent } from "./two-skills.js";

const OURS = ["baking", "soups"];

export const casesOf = (labels) => ({
  [CASES]: Object.entries(labels).map(([query, label]) => ({ query, should_trigger: label })),
});
export const ONE_POSITIVE = casesOf({ "bread monday": true });

/** Routes by the words of the listing. A skill's name counts as a word of its description. */
export function routing({ query, skills, turn }) {
  const offered = skills
    .filter(({ name }) => OURS.includes(name))
    .map(({ name, description }) => ({ name, description: `${name} ${description}` }));
  const [load] = turn > 0 ? [] : wordAgent({ query, skills: offered });
  return load ? { load } : { say: "Done." };
}

/** One step a turn, then an answer. */
export const steps =
  (...all) =>
  ({ turn }) =>
    all[turn] ?? { say: "Done." };

/** A project whose agent, anthropic or openai, talks to the scripted model. */
export async function withApi(agent, script, options = {}) {
  const model = await scriptedModel(script);
  onTestFinished(model.close);
  const place = project({ ...twoSkills, ...options.files });
  const env = {
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: model.url,
    OPENAI_BASE_URL: model.url,
    ...options.env,
  };
  const named = ["--agent", agent === "openai" ? "openai:small" : agent];
  return { ...place, ...model, plain: place, json: (args) => place.json([...args, ...named], { env }) };
}

export const EVAL = ["eval", "--skill", "baking", "-k", "1"];
export const outcomesOf = ({ skills, error }) => error ?? skills[0].cases.map(({ outcome }) => outcome);
