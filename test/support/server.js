import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A server on loopback. `script` gets each request and gives `{status, headers, body}`, or "hang up". */
export async function serve(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const sent = await text(incoming);
    const request = { url: incoming.url, headers: incoming.headers, body: sent && JSON.parse(sent) };
    requests.push(request);
    const answer = await script(request);
    if (answer === "hang up") return response.destroy();
    const { status = 200, headers, body } = answer;
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
