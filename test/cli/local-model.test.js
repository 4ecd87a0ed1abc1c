import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesFromHub, HUB_MODEL } from "../../dist/agents/local/model-files.js";
import { CASES, KEYWORDS, kitchen } from "../support/kitchen.js";
import { project, ROOT } from "../support/project.js";
import { serve } from "../support/server.js";

const EVAL = ["eval", "--skill", "baking"];
const cacheDir = join(ROOT, "node_modules/.cache/triggerfit");
const env = { TRIGGERFIT_CACHE_DIR: cacheDir };

// Only a hub that cannot be reached excuses these tests. A wrong checksum fails them.
const unreachable = await filesFromHub({
  endpoint: process.env.HF_ENDPOINT || "https://huggingface.co",
  cacheDir,
  offline: false,
  signal: new AbortController().signal,
  onDownload: () => {},
}).then(
  () => null,
  (error) =>
    /could not be reached|answered \d+/.test(error.message) ? error.message : Promise.reject(error),
);
if (unreachable) console.warn(`Skipping the tests of the embedding model: ${unreachable}`);

describe.skipIf(unreachable)("with the embedding model", () => {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  const readmeCommand = (name) =>
    new RegExp(`npx triggerfit (${name} (?:.*\\\\\\n)*.*)`)
      .exec(readme)[1]
      .match(/"[^"]*"|[^\s\\]+/g)
      .map((argument) => argument.replaceAll('"', ""));
  const fromRoot = (name) => {
    const { json, path } = project();
    return json([...readmeCommand(name), "--out", path("runs")], { env, cwd: ROOT });
  };

  test("the README's optimize keeps a rewrite", async () => {
    const result = await fromRoot("optimize");
    expect(result).toMatchObject({ exitCode: 0, verdict: "improved", agent: { model: HUB_MODEL } });
    expect(result.diff).toMatch(/^-description: Helps with PDFs\.\n\+description: "?Fill in PDF forms/m);
  });

  test("the README's compare prefers the specific description", async () => {
    expect(await fromRoot("compare")).toMatchObject({ exitCode: 0, winner: 1 });
  });

  test("routes by meaning where no word is shared, and may load nothing", async () => {
    const rows = [
      { query: "my sourdough loaf will not rise", should_trigger: true },
      { query: "renew my passport", should_trigger: false },
    ];
    const { json } = project({ ...kitchen, [CASES]: rows });
    const casesWith = async (...flags) => (await json([...EVAL, ...flags], { env })).skills[0].cases;
    const byMeaning = [{ fired: 1 }, { fired: 0, loadedInstead: null }];
    expect(await casesWith()).toMatchObject(byMeaning);
    expect(await casesWith("--model", join(cacheDir, "models", HUB_MODEL))).toMatchObject(byMeaning);
    expect(await casesWith(...KEYWORDS)).toMatchObject([{ fired: 0 }, { fired: 0 }]);
  });
});

describe("without it", () => {
  test.each([
    [{ status: 503, body: "" }, [], /answered 503/],
    [{ body: "not the model" }, [], /wrong checksum/],
    [{}, ["--model", "nowhere"], /no such folder/],
  ])("goes on with keywords, and says so in the output and the record (%#)", async (answer, flags, cause) => {
    const { url } = await serve(() => answer);
    const { run, read } = project(kitchen);
    const { stdout, stderr, exitCode } = await run([...EVAL, ...flags, "--json"], {
      env: { HF_ENDPOINT: url, HF_HUB_OFFLINE: "" },
    });
    const record = JSON.parse(read(`runs/${JSON.parse(stdout).id}/run.json`));
    expect([exitCode, record.agent.model]).toEqual([0, "keywords"]);
    expect(record.warnings[0]).toMatch(cause);
    expect(stderr).toContain("keywords alone");
  });
});
