// For a model too small to call tools: a proxy to llama-server that asks it for a skill's name instead.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { request } from "undici";
import { SKILL_TOOL } from "../dist/agents/chat/trial-prompt.js";

const NONE = "none";
const OPENING = 'The skill that best suits this request is "';

/** Gives the base URL to use in place of `baseUrl`. Requests without tools pass through unchanged. */
export async function startAdapter(baseUrl, port) {
  const send = async (path, body) => {
    const answer = await request(new URL(path, baseUrl), {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json" },
      body: body && JSON.stringify(body),
      headersTimeout: 0,
    });
    return { status: answer.statusCode, json: await answer.body.json() };
  };
  // At temperature 0 a repeated trial would only cost time.
  const choices = new Map();
  const answerTo = async (path, sent) => {
    const body = sent ? JSON.parse(sent) : null;
    if (!body?.tools) return send(path, body);
    const answer = choices.get(sent) ?? asToolCall(await send(path, asQuestion(body)));
    if (answer.status === 200) choices.set(sent, answer);
    return answer;
  };
  const server = createServer(async (incoming, outgoing) => {
    const { status, json } = await text(incoming)
      .then((sent) => answerTo(incoming.url, sent))
      .catch(({ message }) => ({ status: 502, json: { error: { message } } }));
    outgoing.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
  });
  await once(server.listen(port, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${port}/v1`;
}

/** The reply is begun for the model, and a grammar holds the rest to a listed name. */
function asQuestion({ model, messages: [system, user] }) {
  const listing = `${system.content}\n- ${NONE}: For any other request.`;
  const names = [...listing.matchAll(/^- (\S+): /gm)].map(([, name]) => JSON.stringify(name));
  return {
    model,
    messages: [{ role: "system", content: listing }, user, { role: "assistant", content: OPENING }],
    grammar: `root ::= (${names.join(" | ")}) "\\""`,
    stop: ['"'],
    temperature: 0,
  };
}

function asToolCall({ status, json }) {
  if (status !== 200) return { status, json };
  const [choice] = json.choices;
  const skill = choice.message.content.replace(OPENING, "");
  const call = { type: "function", function: { name: SKILL_TOOL, arguments: JSON.stringify({ skill }) } };
  const message = skill === NONE ? { content: NONE } : { tool_calls: [call] };
  return { status, json: { ...json, choices: [{ ...choice, message }] } };
}
