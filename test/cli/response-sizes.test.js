import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { CLIENTS } from "../support/http-clients.js";
import { listen } from "../support/proxy.js";

test.each([
  ["anthropic", "more than 20000000 bytes"],
  ["openai", "exceeded max size"],
  ["contract", "beyond 32 MB"],
])("%s refuses 40 MB from a server that compresses when it may", async (name, reason) => {
  const body = Buffer.alloc(40e6, " ");
  const server = createServer((request, response) => {
    if (request.resume().method !== "POST") return response.writeHead(404).end("{}");
    if (!request.headers["accept-encoding"]?.includes("gzip")) return response.end(body);
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(body));
  });
  const { stdout, exitCode } = await CLIENTS[name].run(await listen(server), {}, ["--json"]);
  expect(exitCode).not.toBe(0);
  expect(stdout).toContain(reason);
});
