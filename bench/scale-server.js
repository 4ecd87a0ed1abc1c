import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

/** A Messages API on loopback that loads no skill, so that a trial is one request. */
export async function slowServer(latencyMs) {
  const waits = [];
  const server = createServer(async (request, response) => {
    const start = performance.now();
    const due = setTimeout(latencyMs);
    const { model, tools } = JSON.parse((await text(request)) || "{}");
    await due;
    response.writeHead(200, { "content-type": "application/json" }).end(
      JSON.stringify({
        id: "msg_1",
        type: "message",
        role: "assistant",
        model,
        content: [{ type: "text", text: "Done." }],
        stop_reason: "end_turn",
        usage: { input_tokens: 1000, output_tokens: 10 },
      }),
    );
    if (tools) waits.push(performance.now() - start);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    env: {
      ANTHROPIC_API_KEY: "sk-ant-dummy-key",
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    },
    /** How long each trial's request really took, in milliseconds. */
    waits,
    close: () => server.close().closeAllConnections(),
  };
}
