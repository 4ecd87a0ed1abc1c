import { describe, expect, test } from "vitest";
import { neverConnected } from "#src/agents/model-errors.js";
import { createHttpClient } from "#src/io/http.js";
import { failureReason } from "#src/io/network-errors.js";
import { isLoopback, proxySettingsIn } from "#src/io/proxy.js";
import { remote, serveProxy } from "../../support/proxy.js";
import { serve } from "../../support/server.js";

test.each([
  ["http://localhost:11434", true],
  ["http://llm.localhost", true],
  ["http://127.0.1.1", true],
  ["http://[::1]:8080", true],
  ["http://0.0.0.0:8000", true],
  ["http://localhost.example.com", false],
  ["http://127.0.0.1.example.com", false],
])("%s is on this machine: %s", (url, expected) => {
  expect(isLoopback(url)).toBe(expected);
});

test.each([
  [{}, null],
  [{ HTTP_PROXY: "", NO_PROXY: "a" }, null],
  [{ https_proxy: "lower:1", HTTPS_PROXY: "http://upper:1" }, ["", "http://lower:1", ""]],
  [{ http_proxy: "", HTTP_PROXY: "https://p", NO_PROXY: "a, .b" }, ["https://p", "", "a,.a,.b"]],
])("the settings in %o", (env, expected) => {
  const settings = proxySettingsIn(env);
  expect(settings && Object.values(settings)).toEqual(expected);
});

describe.each([
  ["fetch", async (client, url) => (await client.fetch(url)).text()],
  ["request", async (client, url) => (await client.request(new URL(url), { method: "GET" })).body.text()],
])("%s", (_, get) => {
  test("limits the size of a response, also behind a proxy", async () => {
    const [server, proxy] = [await serve(() => ({ body: "x".repeat(2000) })), await serveProxy()];
    const client = createHttpClient({ HTTP_PROXY: proxy.url }, 1000);
    for (const url of [server.url, remote(server.url)])
      expect(await get(client, url).catch(failureReason)).toMatch(/max size/);
    expect(proxy.requests).toHaveLength(1);
  });

  test("a SOCKS proxy is a clear error, except for a server on this machine", async () => {
    const server = await serve(() => ({ body: "hello" }));
    const client = createHttpClient({ HTTP_PROXY: "socks5://me:s3cret@127.0.0.1:1080" });
    expect(await get(client, server.url)).toBe("hello");
    expect(await get(client, remote(server.url)).catch(failureReason)).toBe(
      "HTTP_PROXY does not name an HTTP proxy. Write it as http://host:port, or unset it",
    );
  });

  test.each([
    ["wants a password", "http:", { status: 407 }, /proxy.*407/i],
    ["refuses a tunnel", "https:", {}, /proxy.*403/i],
    ["hangs up on a tunnel", "https:", { onTunnel: (socket) => socket.destroy() }, /proxy/i],
  ])("a proxy that %s is asked once, and nothing counts as billed", async (_, protocol, script, reason) => {
    const proxy = await serveProxy(script);
    const client = createHttpClient({ HTTP_PROXY: proxy.url });
    const error = await get(client, `${protocol}//api.corp.test`).catch((thrown) => thrown);
    expect(failureReason(error)).toMatch(reason);
    expect([neverConnected(error), proxy.requests.length]).toEqual([true, 1]);
  });
});
