// No server here has the real model. A download that gets through ends with "wrong checksum".
import { expect, test } from "vitest";
import { evalWithHub } from "../support/http-clients.js";
import { serve } from "../support/server.js";

const TOKEN = "dummy-hub-token";
const FILE = { body: "not the model" };

async function downloadFrom(hub, env) {
  const { stdout, stderr } = await evalWithHub(hub.url, env);
  return `${stdout} ${stderr}`.replace(/\s+/g, " ");
}
const tokensAt = ({ requests }) => requests.map(({ headers }) => headers.authorization);

test("HF_TOKEN goes to the hub, and not to the server that the hub redirects to", async () => {
  const storage = await serve(() => FILE);
  const hub = await serve(() => ({ status: 302, headers: { location: `${storage.url}/file` }, body: "" }));
  const printed = await downloadFrom(hub, { HF_TOKEN: `${TOKEN}\n` });
  expect([tokensAt(hub), tokensAt(storage)]).toEqual([[`Bearer ${TOKEN}`], [undefined]]);
  expect(printed).toContain("wrong checksum");
  expect(printed).not.toContain(TOKEN);
});

test("an expired token does not stop the download of a public model", async () => {
  const hub = await serve(({ headers }) => (headers.authorization ? { status: 401, body: "" } : FILE));
  expect(await downloadFrom(hub, { HF_TOKEN: TOKEN })).toContain("wrong checksum");
});

test("a token that cannot be sent is not printed", async () => {
  const printed = await downloadFrom(await serve(() => FILE), { HF_TOKEN: `${TOKEN}\nmore` });
  expect(printed).toContain("keywords alone");
  expect(printed).not.toContain(TOKEN);
});

test.each([{ "retry-after": "2" }, { ratelimit: '"resolvers";r=0;t=2' }])(
  "a 429 with %o is tried again after that wait",
  async (headers) => {
    const times = [];
    const hub = await serve(() => (times.push(Date.now()) === 1 ? { status: 429, headers, body: "" } : FILE));
    expect(await downloadFrom(hub)).toMatch(/Trying again in 2 s.*wrong checksum/);
    expect(times[1] - times[0]).toBeGreaterThan(1900);
  },
);

test.each([
  ["3600", 1],
  ["0.01", 5],
])("a lasting 429 with Retry-After %s is asked %i times", async (seconds, count) => {
  const hub = await serve(() => ({ status: 429, headers: { "retry-after": seconds }, body: "" }));
  expect(await downloadFrom(hub)).toMatch(/answered 429.*HF_TOKEN/);
  expect(hub.requests).toHaveLength(count);
});
