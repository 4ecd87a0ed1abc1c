import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT } from "./project.js";

/** With these variables, any host name leads to 127.0.0.1. */
export const LOOPBACK_NAMES = {
  NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, "test/support/loopback-names.cjs"))}`,
};

/** The URL of a server on loopback, under a name that is not loopback's. */
export const remote = (url) => url.replace("127.0.0.1", "api.corp.test");

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A proxy that passes each http:// request to its port on loopback, and refuses each tunnel with `onTunnel`.
 * With `status`, it answers every request itself.
 */
export async function serveProxy({
  status,
  onTunnel = (socket) => socket.end("HTTP/1.1 403 Forbidden\r\n\r\n"),
} = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    if (status) return response.writeHead(status).end("Refused by the proxy.");
    const { port, pathname, search } = new URL(request.url);
    const { method, headers } = request;
    const onward = forward({ host: "127.0.0.1", port, path: pathname + search, method, headers }, (answer) =>
      answer
        .on("error", () => response.destroy())
        .pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    response.on("close", () => onward.destroy());
    request.pipe(onward.on("error", () => response.destroy()));
  });
  server.on("connect", (request, socket) => {
    requests.push(request);
    onTunnel(socket.on("error", () => {}));
  });
  return { url: await listen(server), requests };
}
