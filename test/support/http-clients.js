// Each command that makes HTTP requests, set up to ask the server at `url` once.
import { call, KEY, reply } from "./anthropic.js";
import { project } from "./project.js";
import { CASES, twoSkills } from "./two-skills.js";

const EVAL = ["eval", "--skill", "baking", "-k", "1"];
const oneCase = { ...twoSkills, [CASES]: [{ query: "rye", should_trigger: true }] };
const loadsBaking = { id: "1", function: { name: "Skill", arguments: '{"skill": "baking"}' } };

export const CLIENTS = {
  anthropic: {
    answer: () => reply({ model: "claude-sonnet-5-6" }, [call("Skill", { skill: "baking" })]),
    run: (url, env, flags = []) =>
      project(oneCase).run([...EVAL, "--agent", "anthropic", "--base-url", url, ...flags], {
        env: { ANTHROPIC_API_KEY: KEY, ...env },
      }),
  },
  openai: {
    answer: () => ({
      body: { choices: [{ message: { tool_calls: [loadsBaking] }, finish_reason: "tool_calls" }] },
    }),
    run: (url, env, flags = []) =>
      project(oneCase).run([...EVAL, "--agent", "openai:small", "--base-url", url, ...flags], { env }),
  },
  contract: {
    answer: () => ({ body: {} }),
    run: (url, env, flags = []) =>
      project({ ...twoSkills, "evals/skills/baking/contract.json": { requests: [{ url, json: {} }] } }).run(
        ["contract", ...flags],
        { env },
      ),
  },
};

/** `eval` on the local agent, with nothing downloaded yet. */
export const evalWithHub = (url, env) =>
  project(oneCase).run(EVAL, { env: { HF_ENDPOINT: url, HF_HUB_OFFLINE: "", ...env } });
