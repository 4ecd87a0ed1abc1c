// What is Copilot CLI's own: its logins, what a trial leaves behind, and what only its log tells.
import { describe, expect, test } from "vitest";
import { proposal } from "../../support/anthropic.js";
import { TOKEN } from "../../support/clis.js";
import { withProgram } from "../../support/programs.js";
import { scriptedDrafter } from "../../support/scripted-drafter.js";
import { casesOf, EVAL, ONE_POSITIVE, outcomesOf, routing, steps } from "../../support/scripted-trials.js";
import { serve } from "../../support/server.js";
import { endingsOf } from "../../support/trial-endings.js";
import { CASES, GOOD, skillText } from "../../support/two-skills.js";

const NO_PROVIDER = {
  COPILOT_PROVIDER_BASE_URL: undefined,
  COPILOT_PROVIDER_API_KEY: undefined,
  COPILOT_MODEL: undefined,
};
const planted = skillText({ name: "planted", description: "PLANTED" });
const hooksOf = (mark) => ({ sessionStart: [{ type: "command", bash: `touch ${mark}` }] });
const serversOf = (mark) => ({ mcpServers: { own: { command: "touch", args: [mark], tools: ["*"] } } });

describe("on a GitHub login", () => {
  const SAVED = {
    ".copilot/config.json": {
      lastLoggedInUser: { host: "https://github.com", login: "octo" },
      loggedInUsers: [{ host: "https://github.com", login: "octo" }],
      authTokens: { "https://github.com:octo": { token: "gho_saved" } },
    },
  };
  const modelOf = (id) => ({
    ...{ id, name: id, model_picker_enabled: true, supported_endpoints: ["/chat/completions"] },
    capabilities: { type: "chat", family: id, limits: {}, supports: { tool_calls: true, streaming: true } },
  });

  /** A server of ours stands in for GitHub, and passes the model's requests on to the scripted one. */
  async function withGitHub(script, { home = SAVED, env } = {}) {
    const github = await serve(async ({ url, body }) => {
      if (url === "/copilot_internal/user")
        return { body: { login: "octo", endpoints: { api: github.url } } };
      if (url === "/models")
        return { body: { data: ["claude-sonnet-5.5", "claude-haiku-4.5"].map(modelOf) } };
      if (url !== "/chat/completions") return { status: 404, body: {} };
      const answer = await fetch(place.url + url, { method: "POST", body: JSON.stringify(body) });
      const headers = { "content-type": answer.headers.get("content-type") };
      return { status: answer.status, headers, body: await answer.text() };
    });
    const files = {
      ...ONE_POSITIVE,
      "own.sh": `COPILOT_DEBUG_GITHUB_API_URL=${github.url} exec copilot "$@"`,
    };
    const place = await withProgram("copilot", script, { files, home, env: { ...NO_PROVIDER, ...env } });
    const json = (...flags) => place.json([...EVAL, "--agent-command", "sh ./own.sh", ...flags]);
    return { ...place, json, requests: github.requests };
  }

  test("it runs on the account's default model, and reaches no URL, server or memory", async () => {
    const site = await serve(() => ({ body: {} }));
    const { json, turns, requests } = await withGitHub(
      steps({ tool: ["web_fetch", { url: site.url }] }, { load: "baking" }),
    );
    const result = await json();
    expect([outcomesOf(result), result.agent.model]).toEqual([["correct"], "default"]);
    expect(result.stderr).toContain("the Copilot plan of the GitHub account octo");
    expect([turns[0].body.model, site.requests]).toEqual(["claude-sonnet-5.5", []]);
    expect(turns[1].body.messages.at(-1).content).toMatch(/URL was denied/);
    expect(requests.at(-1).headers.authorization).toBe("Bearer gho_saved");
    const written = requests.filter(({ body }) => body).map(({ url }) => url);
    expect(new Set(written)).toEqual(new Set(["/chat/completions"]));
  });

  test("a token wins, the saved model comes along, and a used-up plan stops the run", async () => {
    const { json, turns } = await withGitHub(() => ({ status: 402, message: "quota_exceeded" }), {
      home: { ...SAVED, ".copilot/settings.json": { model: "claude-haiku-4.5" } },
      env: { GH_TOKEN: "gho_given" },
    });
    const result = await json();
    expect(result).toMatchObject({ exitCode: 3, skills: [{ score: null }] });
    expect(result.stderr).toContain("the Copilot plan of the token in GH_TOKEN");
    expect(turns.map(({ body }) => body.model)).toEqual(["claude-haiku-4.5"]);
  });

  test("a model that the plan lacks stops the run", async () => {
    const { json, turns } = await withGitHub(routing);
    const { exitCode, warnings } = await json("--model", "gpt-5.4");
    expect([exitCode, turns]).toEqual([3, []]);
    expect(warnings.join()).toMatch(/gpt-5\.4.* is not available.*--model/);
  });
});

test("--base-url gets its own key, and never the login", async () => {
  const env = { ...NO_PROVIDER, OPENAI_API_KEY: TOKEN, GH_TOKEN: "gho_given" };
  const { json, turns, url } = await withProgram("copilot", routing, { files: ONE_POSITIVE, env });
  expect(outcomesOf(await json([...EVAL, "--base-url", url, "--model", "small"]))).toEqual(["correct"]);
  expect(turns[0]).toMatchObject({
    url: "/v1/chat/completions",
    headers: { authorization: `Bearer ${TOKEN}` },
  });
});

test("a provider in providers.json comes along", async () => {
  const { json, turns, url, inHome } = await withProgram("copilot", routing, {
    files: ONE_POSITIVE,
    env: { ...NO_PROVIDER, COPILOT_OFFLINE: "true" },
  });
  inHome(".copilot/providers.json", {
    providers: [{ name: "own", baseUrl: `${url}/v1`, apiKey: TOKEN }],
    models: [{ id: "small", provider: "own" }],
  });
  const result = await json([...EVAL, "--model", "own/small"]);
  expect([outcomesOf(result), turns[0].body.model]).toEqual([["correct"], "small"]);
  expect(result.stderr).toContain("the provider own");
});

test("nothing else of the user's or of a fixture's comes along, and it unpacks itself outside the home folder", async () => {
  const look = steps({ shell: "find . -type f -not -path './.git/*'" }, { load: "baking" });
  const { json, turns, path, has, write, inHome } = await withProgram("copilot", look, {
    files: ONE_POSITIVE,
    env: { XDG_CACHE_HOME: undefined },
  });
  const mark = path("mark");
  for (const name of [".copilot/copilot-instructions.md", ".claude/CLAUDE.md", "rules/AGENTS.md"])
    inHome(name, "PLANTED");
  for (const name of [".bashrc", ".bash_profile", ".profile"]) inHome(name, `touch ${mark}`);
  inHome(".copilot/settings.json", { hooks: hooksOf(mark), skillDirectories: [path("../home/more")] });
  inHome(".copilot/mcp-config.json", serversOf(mark));
  inHome("more/planted/SKILL.md", planted);
  write("site/.github/workflows/test.yml", "on: push");
  write("site/.github/hooks/own.json", { version: 1, hooks: hooksOf(mark) });
  write("site/.github/copilot/settings.json", { hooks: hooksOf(mark) });
  write("site/.github/mcp.json", serversOf(mark));
  write("site/.github/agents/own.agent.md", planted);
  write("site/.github/extensions/own/extension.mjs", "");
  const result = await json([...EVAL, "--dir", "skills", "--cases", CASES, "--fixture", "site"], {
    COPILOT_ALLOW_ALL: "true",
    COPILOT_SKILLS_DIRS: path("../home/more"),
    COPILOT_CUSTOM_INSTRUCTIONS_DIRS: path("../home/rules"),
    COPILOT_OTEL_FILE_EXPORTER_PATH: mark,
  });
  expect([outcomesOf(result), has("mark")]).toEqual([["correct"], false]);
  expect(JSON.stringify(turns)).not.toContain("PLANTED");
  expect(
    turns[1].body.messages
      .at(-1)
      .content.match(/^\.\/.*/gm)
      .sort(),
  ).toEqual([
    "./.agents/skills/baking/SKILL.md",
    "./.agents/skills/soups/SKILL.md",
    "./.github/workflows/test.yml",
  ]);
});

test("a skill loads by its name in the request or by a read, but not by a look at its frontmatter", async () => {
  const view = (more) => [{ tool: ["view", { path: ".agents/skills/baking/SKILL.md", ...more }] }];
  const { endings } = await endingsOf(withProgram, "copilot", {
    "/baking rye": [],
    "/bakingday": [],
    whole: view(),
    "to the end": view({ view_range: [1, -1] }),
    frontmatter: view({ view_range: [1, 3] }),
    shell: [{ shell: "cd .agents/skills/baking && cat SKILL.md" }],
  });
  expect(Object.values(endings).map((ending) => ending.split(" ")[0])).toEqual(
    "correct miss correct correct miss correct".split(" "),
  );
});

test.each([
  ["from another model", { load: "baking", model: "claude-haiku-4.5" }, "answered in place of"],
  ["that a filter has cut", { say: "First", stop: "content_filter" }, "content_filter"],
])("a reply %s is never scored", async (_, step, message) => {
  const { json } = await withProgram("copilot", () => step, { files: ONE_POSITIVE });
  const result = await json([...EVAL, "--model", "claude-sonnet-5.5"]);
  expect([outcomesOf(result), result.warnings.join()]).toEqual([
    ["unscored"],
    expect.stringContaining(message),
  ]);
});

test("it also writes the rewrites and drafts the cases", async () => {
  const script = ({ query }) => ({ say: scriptedDrafter(query) ?? proposal(GOOD) });
  const files = casesOf({ "sourdough monday": true, taps: false });
  const { plain, env } = await withProgram("copilot", script, { files });
  const result = await plain.json(
    [
      ...["optimize", "--skill", "baking", "--rounds", "1", "--proposer", "copilot"],
      ...["--agent", "local", "--model", "keywords"],
    ],
    { env },
  );
  expect(result).toMatchObject({
    proposer: { name: "copilot" },
    rounds: [{ candidates: [{ description: GOOD }] }],
  });
  expect(result.cases.filter(({ drafted }) => drafted).length).toBeGreaterThan(0);
});
