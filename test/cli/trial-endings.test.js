import { expect, test } from "vitest";
import { EVAL, ONE_POSITIVE, outcomesOf, steps, withApi } from "../support/scripted-trials.js";
import { testTrialEndings } from "../support/trial-endings.js";

const APIS = ["anthropic", "openai"];

testTrialEndings(withApi, { agents: APIS, streaming: APIS });

test("a trace holds no key, in any file or report", async () => {
  const [own, shaped] = ["a-secret-of-the-user's-own", `ghp_${"A1".repeat(18)}`];
  const script = steps(
    { say: `${"x".repeat(150)} ${own}`, shell: `curl -H 'Authorization: ${shaped}' <xmp>` },
    { say: "Done." },
  );
  const { json, plain, read } = await withApi("anthropic", script, {
    files: ONE_POSITIVE,
    env: { OVEN_TOKEN: own },
  });
  const { id, skills } = await json(EVAL);
  expect(skills[0].cases[0].traces).toEqual([
    [
      { tool: null, text: `${"x".repeat(150)} [key]` },
      { tool: "Bash", text: "curl -H 'Authorization: [key]' <xmp>" },
      { tool: null, text: "Done." },
    ],
  ]);
  expect(read(`runs/${id}/trials.jsonl`)).not.toMatch(/a-secret|ghp_/);
  for (const format of ["text", "markdown", "html", "junit"]) {
    const { stdout } = await plain.run(["report", "--format", format]);
    expect(stdout).toMatch(/Bash:\s+curl/);
    if (format !== "text") expect(stdout).not.toContain("<xmp>");
  }
  const again = await json(EVAL);
  expect([again.usage.cached, again.skills[0].cases]).toEqual([1, skills[0].cases]);
  expect(outcomesOf(again)).toEqual(["miss"]);
});
