import { describe, expect, test } from "vitest";
import { CLIENTS, evalWithHub } from "../support/http-clients.js";
import { LOOPBACK_NAMES, remote, serveProxy } from "../support/proxy.js";
import { serve } from "../support/server.js";

const printed = ({ stdout, stderr }) => `${stdout} ${stderr}`.replace(/\s+/g, " ");

describe.each(Object.entries(CLIENTS))("%s", (_, { answer, run }) => {
  test("goes through the proxy, with no warning from Node", async () => {
    const [server, proxy] = [await serve(answer), await serveProxy()];
    const { exitCode, stderr } = await run(remote(server.url), { ...LOOPBACK_NAMES, HTTP_PROXY: proxy.url });
    expect(exitCode).toBe(0);
    expect(proxy.requests.map(({ url }) => new URL(url).pathname)).toEqual(
      server.requests.map(({ url }) => url),
    );
    expect(stderr).not.toMatch(/experimental/i);
  });

  test("reaches a server on this machine directly", async () => {
    const [server, proxy] = [await serve(answer), await serveProxy()];
    const { exitCode } = await run(server.url, { http_proxy: proxy.url, HTTPS_PROXY: proxy.url });
    expect([exitCode, proxy.requests]).toEqual([0, []]);
  });

  test("says that the proxy refused a tunnel, and does not print its password", async () => {
    const [server, proxy] = [await serve(answer), await serveProxy()];
    const url = remote(server.url).replace("http:", "https:");
    const result = await run(url, {
      ...LOOPBACK_NAMES,
      https_proxy: proxy.url.replace("//", "//me:s3cret@"),
    });
    expect(result.exitCode).not.toBe(0);
    expect(proxy.requests[0]).toMatchObject({
      method: "CONNECT",
      url: new URL(url).host,
      headers: { "proxy-authorization": `Basic ${btoa("me:s3cret")}` },
    });
    expect(printed(result)).toMatch(/proxy.*403/);
    expect(printed(result)).not.toContain("s3cret");
  });
});

test("the model's download goes through the proxy", async () => {
  const [hub, proxy] = [await serve(() => ({ body: "not the model" })), await serveProxy()];
  const result = await evalWithHub(remote(hub.url), { ...LOOPBACK_NAMES, HTTP_PROXY: proxy.url });
  expect(printed(result)).toContain("wrong checksum");
  expect(proxy.requests.map(({ url }) => url)).toEqual([expect.stringContaining("tokenizer_config.json")]);
});

test.each([
  ["NO_PROXY", "api.corp.test", 0],
  ["no_proxy", "other.test, corp.test", 0],
  ["NO_PROXY", "*", 0],
  ["NO_PROXY", "orp.test", 1],
])("with %s=%s the proxy gets %i requests", async (name, hosts, count) => {
  const { answer, run } = CLIENTS.contract;
  const [server, proxy] = [await serve(answer), await serveProxy()];
  const { exitCode } = await run(remote(server.url), {
    ...LOOPBACK_NAMES,
    http_proxy: proxy.url,
    [name]: hosts,
  });
  expect([exitCode, proxy.requests.length]).toEqual([0, count]);
});
