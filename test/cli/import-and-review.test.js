// `cases import`, and `cases review` with its answers as flags. test/slow/terminal has it with keys.
import { mkdirSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { filesUnder, project, repository } from "../support/project.js";
import { brief } from "../support/reader.js";
import { writeTranscript } from "../support/transcript-rows.js";
import { CASES, GOOD, KEYWORDS, SKILL, twoSkills, WORD_AGENT } from "../support/two-skills.js";

const KEY = "sk-ant-api03-Zq7planted4Xw9key2Lm5Rt8";
const CONVERSATION = [
  `my sourdough is flat, key ${KEY}`,
  { call: "baking" },
  "a crusty stew",
  { load: "baking" },
  { call: "soups" },
  "which broth freezes well",
  { line: '{"type": "user", "mess' },
  { row: { type: "something-new" } },
];
const IMPORT = ["cases", "import"];
const REVIEW = ["cases", "review"];

function withConversation(files = twoSkills) {
  const place = project(files);
  writeTranscript(place, "claude", CONVERSATION);
  writeTranscript(place, "codex", ["a secret of another project"], { cwd: place.path("../other") });
  return place;
}
const waitingIn = async ({ json }, ...flags) => (await json([...REVIEW, "--list", ...flags])).waiting;
const casesIn = async ({ json }, name) => (await json(["cases", "list", "--skill", name])).skills[0].cases;

describe("cases import", () => {
  test("labels only the user's own calls, counts what it skips, and with --dry-run writes nothing", async () => {
    const place = withConversation();
    const before = filesUnder(place.path(".."));
    const result = await place.json([...IMPORT, "--dry-run"]);
    expect(
      result.candidates.map(({ seen, skill, query, shouldTrigger }) => [seen, skill, query, shouldTrigger]),
    ).toEqual([
      ["invoked", "baking", "my sourdough is flat, key [key]", true],
      ["invoked", "soups", "a crusty stew", true],
      ["loaded", "baking", "a crusty stew", null],
      ["none", null, "which broth freezes well", null],
    ]);
    expect(result).toMatchObject({
      exitCode: 0,
      otherProjects: 1,
      skipped: { brokenLines: 1, unknownRows: 1 },
    });
    expect(filesUnder(place.path(".."))).toEqual(before);
  });

  test("keeps the requests out of case files, out of git and from other users, until they are accepted", async () => {
    const place = await repository(withConversation());
    const { stdout, stderr } = await place.run([...IMPORT, "--verbose"]);
    expect(stdout).toMatch(/^Found 4 requests in 1 conversation with Claude Code.*triggerfit cases review$/s);
    expect((await place.git("status", "--short")).stdout).toBe("");
    expect(statSync(place.path("runs/.imported")).mode & 0o077).toBe(0);
    expect(await casesIn(place, "baking")).toHaveLength(20);
    expect(stdout + stderr + JSON.stringify(filesUnder(place.dir))).not.toMatch(/planted|another project/);
  });

  test("reads other projects only when told to", async () => {
    const place = withConversation();
    const count = async (...flags) =>
      (await place.json([...IMPORT, "--dry-run", ...flags])).candidates.length;
    expect([
      await count("--all-projects"),
      await count("--from", "codex"),
      await count("../home/.codex"),
      await count("--skill", "soups"),
    ]).toEqual([5, 0, 1, 2]);
    const atHome = await place.json([...IMPORT, "--dry-run"], { env: { HOME: place.dir } });
    expect(atHome).toMatchObject({ exitCode: 2, error: expect.stringContaining("--all-projects") });
  });

  test("finds the project's conversations from a folder within it", async () => {
    const place = await repository(withConversation());
    expect(
      (await place.json([...IMPORT, "--dry-run"], { cwd: place.path("skills") })).candidates,
    ).toHaveLength(4);
  });

  test("offers no request again once it has been reviewed, and keeps no text of one that was dropped", async () => {
    const place = withConversation();
    await place.json(IMPORT);
    expect(await place.json(IMPORT)).toMatchObject({ added: 0, candidates: { length: 4 } });
    const [first, , , last] = await waitingIn(place);
    await place.json([...REVIEW, "--accept", first.id, "--drop", last.id]);
    expect(await place.json(IMPORT)).toMatchObject({ added: 0, known: 2, candidates: { length: 2 } });
    expect(JSON.stringify(filesUnder(place.dir))).not.toContain("freezes");
  });

  test("replaces a request that loaded nothing, once the conversation shows the call that followed", async () => {
    const place = project(twoSkills);
    for (const steps of [["a plaited loaf"], ["a plaited loaf", { call: "baking" }]]) {
      writeTranscript(place, "claude", steps, { id: "same" });
      await place.json(IMPORT);
    }
    expect(await waitingIn(place)).toMatchObject([
      { skill: "baking", shouldTrigger: true, imported: { seen: "invoked" } },
    ]);
  });

  test("offers a request that loaded nothing to the skill that it was imported for, and cases list says that it waits", async () => {
    const place = project(twoSkills);
    writeTranscript(place, "claude", ["fix the css"]);
    await place.json([...IMPORT, "--skill", "soups"]);
    expect(await waitingIn(place)).toMatchObject([
      { query: "fix the css", skill: "soups", shouldTrigger: false },
    ]);
    expect((await place.run(["cases", "list"])).stdout).toContain("To review the imported requests");
  });

  test("writes nothing through a link, and names a damaged file", async () => {
    const place = withConversation();
    for (const folder of ["runs", "../elsewhere"]) mkdirSync(place.path(folder));
    symlinkSync(place.path("../elsewhere"), place.path("runs/.imported"));
    expect(await place.json(IMPORT)).toMatchObject({ exitCode: 2, error: expect.stringContaining("link") });
    expect(filesUnder(place.path("../elsewhere"))).toEqual({});
    place.write("other/.imported/waiting.json", "{");
    expect((await place.json([...IMPORT, "--out", "other"])).error).toMatch(
      /waiting.json is damaged.*Delete it/,
    );
  });
});

describe("cases review", () => {
  test("with no terminal, says what to do instead", async () => {
    const { exitCode, stderr } = await project(twoSkills).run(REVIEW);
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringMatching(/needs a terminal.*--accept.*triggerfit cases review --list/),
    ]);
  });

  test("accepts what happened, or flips it, and names the skill that the user called instead", async () => {
    const place = withConversation();
    await place.json(IMPORT);
    const [flat, stew, wrongly, broth] = await waitingIn(place);
    expect(broth).toMatchObject({ skill: "soups", shouldTrigger: false });
    const flags = ["--accept", flat.id, "--accept", stew.id, "--flip", wrongly.id, "--flip", broth.id];
    expect(await place.json([...REVIEW, ...flags])).toMatchObject({ exitCode: 0, waiting: [] });
    const added = [...(await casesIn(place, "baking")).slice(20), ...(await casesIn(place, "soups"))];
    expect(added.map(brief)).toEqual([
      "+my sourdough is flat, key [key]",
      "-a crusty stew>soups",
      "+a crusty stew",
      "+which broth freezes well",
    ]);
    expect(added.some(({ modelLabelled }) => modelLabelled)).toBe(false);
  });

  test("changes nothing if one id is wrong, or one decision cannot be carried out", async () => {
    const rows = [
      { query: "rye", skill: "baking", should_trigger: true, labelled_by: "model" },
      { query: "stew", expected_skills: ["soups"], forbidden_skills: ["baking"], labelled_by: "model" },
    ];
    const place = project({ ...twoSkills, "evals/shared.json": rows });
    const [rye, stew] = await waitingIn(place);
    const before = filesUnder(place.dir);
    for (const [id, cause] of [
      ["nothing", "No case with the id"],
      [stew.id, "shares its row"],
      [rye.id, "Choose one"],
    ]) {
      expect(await place.json([...REVIEW, "--accept", rye.id, "--drop", id])).toMatchObject({
        exitCode: 2,
        error: expect.stringContaining(cause),
      });
      expect(filesUnder(place.dir)).toEqual(before);
    }
  });

  test("names the drafts that it cannot edit, and cases list marks every draft", async () => {
    const place = project({
      ...twoSkills,
      "evals/soups.csv": "query,should_trigger,labelled_by\nstew,true,model\nbroth,true,\n",
      [CASES]: Buffer.from(
        '\uFEFF[{"query": "rye", "should_trigger": true, "labelled_by": "model"}]',
        "utf16le",
      ),
    });
    expect(await place.json([...REVIEW, "--list"])).toMatchObject({
      waiting: [],
      warnings: [
        expect.stringContaining("not saved as UTF-8"),
        expect.stringContaining("evals/soups.csv has 1 draft"),
      ],
    });
    expect((await place.run(["cases", "list", "--skill", "soups"])).stdout).toContain(
      "  yes  draft  stew\n  yes         broth\n",
    );
  });
});

test("from past conversations to a new description: init, import, review, optimize and apply", async () => {
  const { [CASES]: rows, ...withoutCases } = twoSkills;
  const place = project(withoutCases);
  const programs = ["claude", "codex", "gemini"];
  for (const [index, { query, should_trigger: isPositive }] of rows.entries())
    writeTranscript(place, programs[index % 3], isPositive ? [query, { call: "baking" }] : [query]);

  expect((await place.json(["init", "--agent", "local:keywords"])).exitCode).toBe(0);
  expect((await place.json(IMPORT)).added).toBe(20);
  expect((await place.json(["optimize", "--skill", "baking"])).error).toContain("has no trigger cases");

  const waiting = await waitingIn(place, "--skill", "baking");
  await place.json([...REVIEW, "--skill", "baking", ...waiting.flatMap(({ id }) => ["--accept", id])]);
  expect(
    JSON.parse(place.read(CASES))
      .map(({ query, should_trigger }) => [query, should_trigger])
      .sort(),
  ).toEqual(rows.map(({ query, should_trigger }) => [query, should_trigger]).sort());

  expect((await place.json(["eval", ...KEYWORDS])).overall.recall).toBe(0.2);
  expect(
    await place.json(["optimize", "--skill", "baking", "--candidates", "good.json", ...WORD_AGENT]),
  ).toMatchObject({ verdict: "improved" });
  await place.json(["apply"]);
  expect(place.read(SKILL)).toContain(GOOD);
  expect((await place.run(["eval"])).stdout).toMatch(
    /Since the last eval on this agent \(run \w{4}\): 8 cases fixed, 0 broken/,
  );
  expect((await place.json(["runs"])).runs.map(({ command }) => command)).toEqual([
    "eval",
    "optimize",
    "eval",
  ]);
});
