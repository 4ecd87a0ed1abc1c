// A scripted Messages API on loopback, beside the project of two skills.

import { project } from "./project.js";
import { serve } from "./server.js";
import { GOOD, twoSkills, wordAgent } from "./two-skills.js";

export const KEY = "sk-ant-dummy-key";
export const EVAL = ["eval", "--skill", "baking", "--agent", "anthropic", "-k", "1"];
/** On the author's cases alone. test/cli/drafts.test.js has the searches that draft. */
export const OPTIMIZE = ["optimize", ...EVAL.slice(1, -2), "--no-draft"];

export const say = (text) => ({ type: "text", text });
export const call = (name, input) => ({ type: "tool_use", id: `toolu_${name}`, name, input });
export const reply = ({ model }, content, overrides) => ({
  body: {
    id: "msg_1",
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason: content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn",
    usage: { input_tokens: 1000, output_tokens: 100 },
    ...overrides,
  },
});
export const failure = (status, message, headers = { "retry-after-ms": "1" }) => ({
  status,
  headers,
  body: { type: "error", error: { type: "api_error", message } },
});
export const proposal = (...descriptions) =>
  JSON.stringify({
    diagnosis: "d",
    candidates: descriptions.map((description) => ({ approach: "a", description })),
  });

export const isTrial = (body) => body.tools !== undefined;
export const promptOf = (body) => body.messages[0].content;
export const isProposal = (body) => body.output_config !== undefined;

/** Reads the listing out of the request, as a model must. A skill's name counts as a word of its description. */
export function routing(request) {
  const skills = [...request.system.at(-1).text.matchAll(/^- ((.+?): .*)$/gm)].map(
    ([, description, name]) => ({
      name,
      description,
    }),
  );
  const [name] = request.messages.length > 1 ? [] : wordAgent({ query: request.messages[0].content, skills });
  return reply(request, [name ? call("Skill", { skill: name }) : say("Done.")]);
}

/** Routes trials, and answers each request for a proposal with `propose(body)`. */
export const model =
  (propose = () => proposal(GOOD)) =>
  (body) =>
    isTrial(body) ? routing(body) : reply(body, [say(isProposal(body) ? propose(body) : "OK")]);

export const scripted = (script, files) => scriptedProject(script, { ...twoSkills, ...files });

/** The same, with only the files that are given. */
export async function scriptedProject(script, files) {
  const { url, requests } = await serve(({ body }) => script(body));
  const place = project(files);
  const env = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url };
  return {
    ...place,
    url,
    requests,
    run: (args) => place.run(args, { env }),
    json: (args) => place.json(args, { env }),
  };
}
