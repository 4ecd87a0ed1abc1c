// --timeout is the only limit on a reply. Node's `fetch` has its own at 5 minutes, and the Anthropic SDK at 10.
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { CLIENTS } from "../support/http-clients.js";
import { ROOT } from "../support/project.js";
import { LOOPBACK_NAMES, listen, remote, serveProxy } from "../support/proxy.js";

const SPEED = 250;
const SILENCE_SECONDS = 1000;
const FAST_CLOCK = {
  CLOCK_SPEED: String(SPEED),
  NODE_OPTIONS: `${LOOPBACK_NAMES.NODE_OPTIONS} --require ${JSON.stringify(join(ROOT, "test/support/fast-clock.cjs"))}`,
};
const TIMEOUT = ["--timeout", "86400"];

/** It is silent before the headers of its answer to a POST, or in the middle of the body. */
async function slowServer(answer, silentBefore) {
  const posts = [];
  const server = createServer(async (request, response) => {
    if (request.resume().method !== "POST") return response.writeHead(404).end("{}");
    posts.push(request.url);
    if (silentBefore === "body") response.write(" ");
    await sleep((SILENCE_SECONDS * 1000) / SPEED);
    response.end(JSON.stringify(answer().body));
  });
  return { url: await listen(server), posts };
}

describe.each(Object.entries(CLIENTS))("%s", (_, { answer, run }) => {
  test.each(["headers", "body"])("waits 1,000 s for the %s, and asks once", async (part) => {
    const { url, posts } = await slowServer(answer, part);
    const { exitCode } = await run(url, FAST_CLOCK, TIMEOUT);
    expect([exitCode, posts.length]).toEqual([0, 1]);
  });
});

test("it waits as long behind a proxy", async () => {
  const { answer, run } = CLIENTS.anthropic;
  const [{ url, posts }, proxy] = [await slowServer(answer, "headers"), await serveProxy()];
  const { exitCode } = await run(remote(url), { ...FAST_CLOCK, HTTP_PROXY: proxy.url }, TIMEOUT);
  expect([exitCode, posts.length]).toEqual([0, 1]);
  expect(proxy.requests.map(({ method }) => method)).toContain("POST");
});
