import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { filesFromHub, HUB_MODEL } from "#src/agents/local/model-files.js";
import { createEmbedder } from "../../dist/agents/local/embedder.js";
import { MODEL_ENV as env, hub, MODEL_FOLDER, unreachable } from "../support/embedding-model.js";
import { project, ROOT } from "../support/project.js";
import { serve } from "../support/server.js";
import { CASES, KEYWORDS, twoSkills } from "../support/two-skills.js";

const EVAL = ["eval", "--skill", "baking"];

describe.skipIf(unreachable)("with the embedding model", () => {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  const command = /npx triggerfit (optimize .*)/.exec(readme)[1].split(" ");

  test("the README shows what its command prints, which fits one screen", async () => {
    const { run, path } = project();
    const { exitCode, stdout, stderr } = await run([...command, "--out", path("runs")], { env, cwd: ROOT });
    const shown = /```text\n(Verdict: improved.*?)\n```/s.exec(readme)[1];
    expect([exitCode, stdout.slice(0, shown.length)]).toEqual([0, shown]);
    expect(`${stdout}\n${stderr}`.split("\n").length).toBeLessThanOrEqual(50);
  });

  test("the example goes from optimize to an applied rewrite", async () => {
    const { run, json, read } = project();
    await run(["example"]);
    const { best } = await json(["optimize", "--dir", "triggerfit-example", "--skill", "pdf-forms"], { env });
    expect((await run(["apply"])).exitCode).toBe(0);
    expect(read("triggerfit-example/skills/pdf-forms/SKILL.md")).toContain(best.description);
    expect(best.description).toMatch(/^Fill in PDF forms .* Use when filling one form/);
  });

  test("routes by meaning where no word is shared, and may load nothing", async () => {
    const rows = [
      { query: "my sourdough loaf will not rise", should_trigger: true },
      { query: "renew my passport", should_trigger: false },
    ];
    const { json } = project({ ...twoSkills, [CASES]: rows });
    const casesWith = async (...flags) => (await json([...EVAL, ...flags], { env })).skills[0].cases;
    const byMeaning = [{ fired: 1 }, { fired: 0, loadedInstead: null }];
    expect(await casesWith()).toMatchObject(byMeaning);
    expect(await casesWith("--model", MODEL_FOLDER)).toMatchObject(byMeaning);
    expect(await casesWith(...KEYWORDS)).toMatchObject([{ fired: 0 }, { fired: 0 }]);
  });

  test("a text has the same vector on any thread", async () => {
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const embed = createEmbedder(await filesFromHub(hub), stop.signal);
    const words = ["bread", "passport", "rain"];
    const alone = [];
    for (const word of words) alone.push(await embed(word));
    const crowd = await Promise.all(Array.from({ length: 240 }, (_, index) => embed(words[index % 3])));
    expect(crowd).toEqual(crowd.map((_, index) => alone[index % 3]));
  });

  test("a run starts the model only for a trial that is not cached, and stops if it does not run", async () => {
    const { json, write, path } = project(twoSkills);
    write(
      "no-threads.cjs",
      'if (!require("node:worker_threads").isMainThread) throw new Error("no threads");',
    );
    const broken = { env: { ...env, NODE_OPTIONS: `--require "${path("no-threads.cjs")}"` } };
    const failed = await json(EVAL, broken);
    expect(failed).toMatchObject({ exitCode: 3, status: "failed" });
    expect(failed.warnings.join()).toMatch(/does not run \(no threads\).*--model keywords/);
    const { skills } = await json(EVAL, { env });
    expect(await json(EVAL, broken)).toMatchObject({ exitCode: 0, agent: { model: HUB_MODEL }, skills });
  });

  test("goes on with keywords without WebAssembly, or with damaged weights", async () => {
    const { json, write } = project(twoSkills);
    const { tokenizer, tokenizerConfig } = await filesFromHub(hub);
    write("damaged/tokenizer.json", tokenizer);
    write("damaged/tokenizer_config.json", tokenizerConfig);
    write("damaged/model.onnx", "not a model");
    const keywords = { exitCode: 0, agent: { model: "keywords" } };
    expect(await json([...EVAL, "--model", "damaged"], { env })).toMatchObject(keywords);
    expect(await json(EVAL, { env: { ...env, NODE_OPTIONS: "--jitless" } })).toMatchObject(keywords);
  });

  test("Ctrl-C does not wait for the texts that are queued", async () => {
    const QUEUED = 3000;
    const description = Array.from({ length: QUEUED }, (_, index) => `Bakes loaf ${index}`).join("; ");
    const { run, read } = project({
      ...twoSkills,
      "skills/baking/SKILL.md": `---\nname: baking\ndescription: ${description}\n---\n`,
      // Each thread logs a dot for each text that it embeds. Only the very first sends the signal.
      "interrupt.cjs": `const fs = require("node:fs");
        const { MessagePort, isMainThread } = require("node:worker_threads");
        const { postMessage } = MessagePort.prototype;
        if (!isMainThread) MessagePort.prototype.postMessage = function (reply, ...rest) {
          if (reply?.vector) {
            fs.appendFileSync("embedded.log", ".");
            try {
              fs.mkdirSync("interrupted");
              process.kill(process.pid, "SIGINT");
            } catch {}
          }
          return postMessage.call(this, reply, ...rest);
        };`,
    });
    const { exitCode } = await run(EVAL, { env: { ...env, NODE_OPTIONS: "--require ./interrupt.cjs" } });
    expect(exitCode).toBe(130);
    expect(read("embedded.log").length).toBeLessThan(QUEUED / 2);
  });
});

describe("without it", () => {
  test.each([
    [{ status: 503, body: "" }, [], /answered 503/],
    [{ body: "not the model" }, [], /wrong checksum/],
    [{}, ["--model", "nowhere"], /no such folder/],
  ])("goes on with keywords, and says so in the output and the record (%#)", async (answer, flags, cause) => {
    const { url } = await serve(() => answer);
    const { run, read } = project(twoSkills);
    const { stdout, stderr, exitCode } = await run([...EVAL, ...flags, "--json"], {
      env: { HF_ENDPOINT: url, HF_HUB_OFFLINE: "" },
    });
    const record = JSON.parse(read(`runs/${JSON.parse(stdout).id}/run.json`));
    expect([exitCode, record.agent.model]).toEqual([0, "keywords"]);
    expect(record.warnings[0]).toMatch(cause);
    expect(stderr).toContain("keywords alone");
  });
});
