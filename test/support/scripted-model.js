// A model server on loopback for the agents' real programs. The benchmarks use it too.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { FORMATS } from "./wire-formats.js";

/**
 * `script({query, skills, turn, body})` gives a step: `{say}`, `{load}`, `{shell}`, `{tool: [name, input]}`,
 * or `{status, message, headers}`. `turn` counts from 0. `turns` holds every request that reached the script.
 */
export async function scriptedModel(script) {
  const turns = [];
  const server = createServer(async (incoming, response) => {
    const sent = await text(incoming).catch(() => "");
    const format = FORMATS.find(({ path }) => path.test(incoming.url));
    if (!format || !sent) return response.writeHead(404).end("{}");
    const body = JSON.parse(sent);
    const turn = { ...format.read(body), body, url: incoming.url, headers: incoming.headers };
    turn.query = turn.query?.trim();
    turns.push(turn);
    const step = await script(turn);
    if (step.status) {
      const error = { type: "api_error", code: step.status, message: step.message ?? "Refused" };
      response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
      return response.end(JSON.stringify({ type: "error", error }));
    }
    const events = format
      .write(step, body)
      .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    turns,
    close: () => server.close().closeAllConnections(),
  };
}
