// A model server on loopback for the agents' real programs. The benchmarks use it too.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { FORMATS } from "./wire-formats.js";

const streamOf = (events) =>
  events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join("");

/**
 * `script({query, skills, turn, body})` gives a step, or `{status, message, headers}`. `turn` counts from 0.
 * A step's reply has `think`, then `say`, then one of `load`, `shell` and `tool: [name, input]`, then the text `after`.
 * With `partial` the call is not whole. `stop` is why the reply ends, and "limit" is each API's word for its tokens.
 * With `hang` it never ends. With `goOn: {characters, ms}` it first writes so many more, 100 every `ms`.
 * `turns` holds every request that reached the script, and how many of those characters were `written`.
 * `models` is the answer to a request for the list of models.
 */
export async function scriptedModel(script, models) {
  const turns = [];
  const server = createServer(async (incoming, response) => {
    const sent = await text(incoming).catch(() => "");
    const format = FORMATS.find(({ path }) => path.test(incoming.url));
    if (models && incoming.url.includes("/models?")) return response.end(JSON.stringify(models));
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
    const { opening, more, closing } = format.write(step, body);
    const isStreamed = body.stream || !format.whole;
    const unsent = [...opening];
    response.setHeader("content-type", isStreamed ? "text/event-stream" : "application/json");
    const flush = () => isStreamed && response.write(streamOf(unsent.splice(0)));
    for (turn.written = 0; turn.written < step.goOn?.characters && !response.destroyed; turn.written += 100) {
      // Gemini CLI stops a text that repeats itself.
      unsent.push(more(`${randomBytes(49).toString("hex")}. `));
      flush();
      await sleep(step.goOn.ms);
    }
    if (step.hang) return flush();
    unsent.push(...closing);
    response.end(isStreamed ? streamOf(unsent) : JSON.stringify(format.whole(unsent)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    turns,
    close: () => server.close().closeAllConnections(),
  };
}
