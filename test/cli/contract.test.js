// biome-ignore-all lint/suspicious/noTemplateCurlyInString: contracts write their variables so.
import { once } from "node:events";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { project, ROOT } from "../support/project.js";
import { serve } from "../support/server.js";

const SKILL = "skills/shop/SKILL.md";
const FOLDER = "evals/skills/shop";
const skillSaying = (body) => `---\nname: shop\ndescription: Shops.\n---\n${body}\n`;
const shop = (files) =>
  project({
    [SKILL]: skillSaying("Each item has\na `price`."),
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`${FOLDER}/${name}`, text])),
  });
const statuses = ({ checks, error }) =>
  error ?? Object.fromEntries(checks.map(({ name, status }) => [name, status]));

const CONTRACT = `base_url: \${API}
requests:
  - name: list
    url: /items
    headers: { authorization: "Token \${SHOP_TOKEN}" }
    save: { id: "items[*].id" }
    checks:
      - { name: prices, path: "$.items[*].price", type: number, skill_says: has a \`price\` }
      - { name: version, path: version, equals: 2 }
      - { name: shape, schema: contract.schema.json }
      - { name: paging, path: next, expected_failure: no paging yet }
  - name: order
    url: /orders
    json: { item: "\${id}" }
    status: 201
  - name: export
    url: /export
    checks:
      - { name: columns, csv_header: [id, "price, net"] }
`;

test("a contract passes on today's answers, and names each drift", async () => {
  const today = {
    "/items": {
      body: {
        version: 2,
        items: [
          { id: 7, price: 1.5 },
          { id: 8, price: 2 },
        ],
      },
    },
    "/orders": { status: 201, body: {} },
    "/export": { body: '\uFEFFid;"price, net"\r\n7;1\r\n' },
  };
  let answers = today;
  const { url, requests } = await serve((request) => answers[request.url]);
  const place = shop({
    "contract.yaml": CONTRACT,
    "contract.schema.json": { required: ["items"], "x-own": 1 },
  });
  const env = { API: url, SHOP_TOKEN: "dummy-secret-1" };
  const drifted = (changes) => {
    answers = { ...today, ...changes };
    return place.json(["contract"], { env });
  };
  const items = (changes) => drifted({ "/items": { body: { ...today["/items"].body, ...changes } } });

  const first = await drifted({});
  expect(first).toMatchObject({
    exitCode: 0,
    kind: "contract",
    ok: true,
    skipped: [],
    counts: { pass: 8, "expected-failure": 1 },
  });
  expect(requests.slice(0, 2)).toMatchObject([
    { headers: { authorization: "Token dummy-secret-1" } },
    { body: { item: 7 } },
  ]);
  const changes = ({ checks }) =>
    checks
      .filter(({ name, status }) => statuses(first)[name] !== status)
      .map(({ name, status, detail }) => `${name}: ${status}: ${detail}`);

  const changed = await items({
    version: "2",
    next: null,
    items: [
      { id: 7, price: 1 },
      { id: 8, cost: 2 },
    ],
  });
  expect([changed.exitCode, changes(changed)]).toEqual([
    1,
    [
      "list: prices: fail: 1 of 2 items fail: items[1].price is missing",
      'list: version: fail: version is "2"',
      expect.stringMatching(/^list: paging: fail: it passes now/),
    ],
  ]);

  const empty = await items({ items: [] });
  expect([empty.exitCode, statuses(empty)["list: prices"], statuses(empty)["order: status 201"]]).toEqual([
    0,
    "skip",
    "skip",
  ]);
  expect((await place.json(["contract", "--fail-on-skip"], { env })).exitCode).toBe(1);
  expect(statuses(await items({ items: undefined }))).toMatchObject({
    "list: prices": "fail",
    "list: shape": "fail",
  });

  const down = await drifted({
    "/items": { status: 503, body: "no dummy-secret-1" },
    "/export": { body: "id,price\n" },
  });
  expect(down.skipped).toEqual(
    ["list: prices", "list: version", "list: shape", "list: paging", "order: status 201"].map((name) => ({
      skill: "shop",
      name,
      reason: 'the request "list" failed',
    })),
  );
  expect(statuses(down)).toMatchObject({ "list: status 2xx": "fail", "export: columns": "fail" });
  expect(place.read(`runs/${down.id}/run.json`)).not.toContain("dummy-secret-1");

  place.write(SKILL, skillSaying("Each item has a `cost`."));
  expect(changes(await drifted({}))).toEqual([
    expect.stringMatching(/^list: SKILL.md says "has a `price`": fail/),
  ]);
});

test("a server that hangs or hangs up fails, also where a failure is expected", async () => {
  const { url } = await serve((request) => (request.url === "/slow" ? new Promise(() => {}) : "hang up"));
  const place = shop({
    "contract.yml": `requests:\n  - url: ${url}/slow\n  - { url: "${url}/gone", expected_failure: known }`,
  });
  const { checks, exitCode } = await place.json(["contract", "--timeout", "0.5"]);
  expect([exitCode, checks]).toMatchObject([
    1,
    [{ status: "fail", detail: expect.stringContaining("timed out") }, { status: "fail" }],
  ]);
});

test("a check that proves nothing does not pass, and no part of a secret is shown", async () => {
  const [secret, session] = ["s".repeat(400), "session-0123456789"];
  const body = { items: [], rows: [{ old: 1 }], tags: ["a"], echo: secret, session, id: "a#b" };
  const { url, requests } = await serve(() => ({ body }));
  const listOf = (name) => ({ properties: { [name]: { items: { type: "string" } } } });
  const checks = [
    [{ schema: listOf("items") }, "skip"],
    [{ schema: listOf("tags") }, "pass"],
    [{ path: "rows.old", exists: false }, "fail"],
    [{ path: "rows[*].new", exists: false }, "pass"],
    [{ path: "echo", equals: 1 }, "fail"],
    [{ path: "session", equals: 1 }, "fail"],
    [{ path: "id", equals: "${id}" }, "pass"],
    [{ skill_says: "not there", skip: "later" }, "skip"],
  ];
  const place = shop({
    "contract.json": {
      base_url: url,
      headers: { "x-auth": "${PAT}" },
      requests: [
        { url: "/", save: { id: "id", token: "session" } },
        { url: "/?id=${id}", checks: checks.map(([check]) => check) },
      ],
    },
  });
  const result = await place.json(["contract"], { env: { PAT: secret } });
  expect(result.checks.slice(2).map(({ status }) => status)).toEqual(checks.map(([, status]) => status));
  expect(JSON.stringify(result)).not.toMatch(/ssss|session-0/);
  expect(requests[1].url).toBe("/?id=a%23b");
});

test("a misnamed contract is listed, and fails with --fail-on-skip", async () => {
  const place = shop({ "contract.sh": "true", "contract-api.sh": "false" });
  expect(await place.json(["contract", "--fail-on-skip"])).toMatchObject({
    exitCode: 1,
    skipped: [{ name: `${FOLDER}/contract-api.sh` }],
  });
});

test("a run in which all is skipped has no result, and a skill without a contract is listed", async () => {
  const place = shop({ "contract.yaml": "requests:\n  - url: ${API}/items", "contract.md": "Notes." });
  place.write("skills/other/SKILL.md", "---\nname: other\ndescription: Other.\n---\n");
  place.write("evals/skills/renamed/contract.sh", "touch ran");
  place.write(`${FOLDER}/files/contract.sh`, "touch ran");
  const { exitCode, ok, skipped } = await place.json(["contract"]);
  expect([exitCode, ok, skipped.map(({ name }) => name)]).toEqual([
    3,
    false,
    ["GET ${API}/items: status 2xx", "evals/skills/renamed/contract.sh", "other"],
  ]);
  expect([place.has("evals/skills/renamed/ran"), place.has(`${FOLDER}/files/ran`)]).toEqual([false, false]);
});

test("scripts report by exit code or by TAP", async () => {
  const place = shop({
    "contract.a.sh": 'echo ok; grep -q price "$TRIGGERFIT_SKILL_DIR/SKILL.md"',
    "contract.b.mjs": 'console.error("gone"); process.exit(2)',
    "contract.c.anything": "#!/usr/bin/env sh\necho no token; exit 77",
    "contract.d.sh": "echo 1..3; echo ok 1 - one; echo 'ok 2 - two # SKIP offline'",
    "contract.e.sh": "echo 1..1; echo ok 1 - three; exit 3",
    "contract.f.mjs": `import { test } from "node:test";
      test("group", async (t) => { await t.test("four", () => {}); await t.test("five", () => { throw new Error("drift"); }); });`,
    "contract.g.zzz": "?",
  });
  const { checks, exitCode } = await place.json(["contract"], {
    env: { NODE_OPTIONS: "--test-reporter=tap" },
  });
  expect([exitCode, checks.map(({ name, status, detail }) => [name, status, detail])]).toEqual([
    1,
    [
      ["contract.a.sh", "pass", ""],
      ["contract.b.mjs", "fail", "it ended with exit code 2: gone"],
      ["contract.c.anything", "skip", "no token"],
      ["one", "pass", ""],
      ["two", "skip", "offline"],
      ["the plan", "fail", "it planned 3 checks, and ran 2"],
      ["three", "pass", ""],
      ["contract.e.sh", "fail", expect.stringContaining("exit code 3")],
      ["group: four", "pass", ""],
      ["group: five", "fail", "drift"],
      ["contract.g.zzz", "skip", expect.stringContaining("#!")],
    ],
  ]);
});

test("a script that hangs is ended, and fails", async () => {
  const { checks } = await shop({ "contract.sh": "sleep 100" }).json(["contract", "--timeout", "0.3"]);
  expect(checks).toMatchObject([{ status: "fail", detail: "it timed out after 0.3 s" }]);
});

test("a TAP diagnostic that JSON cannot hold is shown, and the other checks stand", async () => {
  const points = [
    ["ok 1", "found: &a { self: *a }"],
    ["not ok 2", "found: &a { self: *a }"],
    ["not ok 3", "found: !bigint 12n"],
    ["not ok 4", "error: !error { name: Error, message: drift }"],
  ].map(([point, diagnostic]) => `${point}\n  ---\n  ${diagnostic}\n  ...\n`);
  const script = `console.log(${JSON.stringify(`1..4\n${points.join("")}`)})`;
  const { checks, exitCode } = await shop({ "contract.mjs": script }).json(["contract"]);
  expect([exitCode, checks.map(({ status, detail }) => [status, detail])]).toEqual([
    1,
    [
      ["pass", ""],
      ["fail", "{ found: <ref *1> { self: [Circular *1] } }"],
      ["fail", "{ found: 12n }"],
      ["fail", "drift"],
    ],
  ]);
});

test.each([
  ["- path: a\n        equal: 1", /:5: there is no key "equal". Did you mean equals\?/],
  ["- path: a\n        path: b", /:5: "path" is given twice/],
  ["- name: idle", /:4: .*checks nothing/],
  ["- schema: { requird: [a] }", /:4: .*unknown keyword: "requird"/],
  ["- { path: a, matches: '(' }", /:4: "matches" is wrong/],
  ["- skill_says: issue #12", /:4: YAML takes "#12" for a comment/],
])("a check that would check nothing is refused, with its line: %j", async (check, message) => {
  const place = shop({ "contract.yaml": `requests:\n  - url: \${API}\n    checks:\n      ${check}\n` });
  expect(await place.json(["contract"])).toMatchObject({
    exitCode: 2,
    error: expect.stringMatching(message),
  });
  expect(place.has("runs")).toBe(false);
});

test("the bundled contract holds, finds its service's drift, and reports in every format", async () => {
  const suite = join(ROOT, "suites/parcels");
  const place = project();
  const against = async (...flags) => {
    const service = execa(process.execPath, [join(suite, "carrier.mjs"), "--port", "0", ...flags], {
      reject: false,
    });
    onTestFinished(() => service.kill());
    const [url] = await once(service.stdout, "data");
    return place.json(["contract", "--dir", suite], { env: { CARRIER_URL: String(url).trim() } });
  };
  expect(await against()).toMatchObject({
    exitCode: 0,
    counts: { pass: 13, fail: 0, skip: 0, "expected-failure": 1 },
  });
  const { exitCode, ...drifted } = await against("--drift");
  expect([exitCode, drifted.counts.fail]).toEqual([1, 2]);

  const report = async (format) => (await place.run(["report", "--format", format])).stdout;
  expect(JSON.parse(await report("json"))).toEqual(drifted);
  expect(await report("junit")).toContain('tests="14" failures="2" errors="0" skipped="1"');
  for (const format of ["text", "markdown", "html"]) expect(await report(format)).toMatch(/place is missing/);
  expect((await place.run(["apply", drifted.id])).stderr).toContain(
    "a run of contract, which has no rewrite",
  );
  expect(await place.json(["lint", "--dir", suite])).toMatchObject({ findings: [], warnings: [] });
});
