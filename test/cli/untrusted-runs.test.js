// A saved run that may be someone else's must not choose what is started, paid or written.
import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { EVAL, model, routing, scripted } from "../support/anthropic.js";
import { copiesOf, project, repository } from "../support/project.js";
import { commandAgent, GOOD, KEYWORDS, SKILL, twoSkills } from "../support/two-skills.js";

const COMMAND = `echo >> started.log; echo '{"loaded": []}'`;
const MORE = ["--max-trials", "500"];
const SEARCH = ["optimize", "--skill", "baking", "--candidates", "good.json", ...KEYWORDS];
const AUTHOR = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
const NO_GIT = { PATH: "/nonexistent" };

const runIdIn = ({ path }) => readdirSync(path("runs")).find((name) => !name.startsWith("."));

const copyOfStopped = copiesOf(async () => {
  const place = project(twoSkills);
  await place.json(["eval", ...commandAgent(COMMAND), "--max-trials", "1"]);
  rmSync(place.path("started.log"));
  return place;
});

/** A project with a stopped run, whose agent leaves a mark whenever it is started. */
async function stopped() {
  const place = await copyOfStopped();
  return { ...place, id: runIdIn(place) };
}

async function commitRuns({ git }, folder = ".") {
  await git("-C", folder, "init");
  await git("-C", folder, "add", "--force", ".");
  await git("-C", folder, ...AUTHOR, "commit", "-m", "Runs");
}

describe("resume starts no program of a committed run", () => {
  test.each([
    ["git is missing", () => NO_GIT, /git is not on the PATH/],
    ["the repository is another user's", () => ({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }), /could not say/],
    ["the index is corrupt", ({ write }) => write(".git/index", "garbage".repeat(20)), /could not say/],
    ["the index is lost", ({ path }) => rmSync(path(".git/index")), /tracked by git/],
    ["HEAD is damaged", ({ write }) => write(".git/HEAD", "?"), /could not say/],
    ["GIT_INDEX_FILE is set", ({ path }) => ({ GIT_INDEX_FILE: path("none") }), /tracked by git/],
    [
      "GIT_DIR names another repository",
      ({ git, path }) => git("init", "../other").then(() => ({ GIT_DIR: path("../other/.git") })),
      /tracked by git/,
    ],
    ["git may not look upwards", ({ path }) => ({ GIT_CEILING_DIRECTORIES: path("runs") }), /tracked by git/],
    [
      "it holds a repository of its own",
      ({ git, id }) => git("init", `runs/${id}`).then(() => {}),
      /tracked/,
    ],
    [
      "its repository lies elsewhere",
      ({ path, dir }) => {
        renameSync(path(".git"), path("../store"));
        return { GIT_DIR: path("../store"), GIT_WORK_TREE: dir, GIT_INDEX_FILE: path("none") };
      },
      /tracked by git/,
    ],
  ])("when %s", async (_, spoil, cause) => {
    const place = await stopped();
    await commitRuns(place);
    const env = await spoil(place);
    const { exitCode, error } = await place.json(["resume", ...MORE], { env });
    expect([exitCode, place.has("started.log")]).toEqual([2, false]);
    expect(error).toMatch(/^Give --agent-command again/);
    expect(error).toMatch(cause);
    const named = await place.json(["resume", ...MORE, "--agent-command", COMMAND], { env });
    expect([named.exitCode, place.has("started.log")]).toEqual([0, true]);
  });
});

describe("resume starts no program of a run", () => {
  test.each([
    [
      "behind a committed link",
      async (place) => {
        renameSync(place.path("runs"), place.path("../elsewhere"));
        symlinkSync("../elsewhere", place.path("runs"));
        await commitRuns(place);
      },
    ],
    [
      "whose job is a link to a committed file",
      async (place) => {
        renameSync(place.path(`runs/${place.id}/job.json`), place.path("job.txt"));
        await repository(place);
        symlinkSync("../../job.txt", place.path(`runs/${place.id}/job.json`));
      },
    ],
    [
      "in a submodule that has lost its repository",
      async (place) => {
        await commitRuns(place, "runs");
        await commitRuns(place);
        rmSync(place.path("runs/.git"), { recursive: true });
      },
    ],
  ])("%s", async (_, arrange) => {
    const place = await stopped();
    await arrange(place);
    expect([(await place.json(["resume", ...MORE])).exitCode, place.has("started.log")]).toEqual([2, false]);
  });
});

describe("the user's own run goes on", () => {
  test.each([
    ["in no repository, without git", () => NO_GIT],
    ["in a repository", (place) => repository(place).then(() => {})],
    ["in a repository with no commit", ({ git }) => git("init").then(() => {})],
    ["in a hook of git", (place) => repository(place).then(() => ({ GIT_DIR: ".git", GIT_TRACE: "1" }))],
    [
      "in a submodule",
      async (place) => {
        await repository(place);
        await commitRuns(place, "..");
      },
    ],
    [
      "behind a link of the user's",
      async (place) => {
        await repository(place);
        renameSync(place.path("runs"), place.path("kept"));
        symlinkSync("kept", place.path("runs"));
      },
    ],
    [
      "after a restore from an archive",
      ({ shell }) => shell("tar cf ../r.tar runs; rm -r runs; tar xf ../r.tar").then(() => {}),
    ],
  ])("%s", async (_, arrange) => {
    const place = await stopped();
    const env = await arrange(place);
    expect(await place.json(["resume", ...MORE], { env })).toMatchObject({ exitCode: 0, status: "complete" });
  });
});

describe("a committed run", () => {
  test("spends on no agent that the user does not name", async () => {
    const place = await scripted(routing);
    await place.json([...EVAL, "--max-trials", "1"]);
    await commitRuns(place);
    const sent = place.requests.length;
    expect((await place.json(["resume", ...MORE])).error).toMatch(/would spend on anthropic.*--base-url/);
    expect(place.requests).toHaveLength(sent);
    expect((await place.json(["resume", ...MORE, "--base-url", place.url])).exitCode).toBe(0);
  });

  test("spends on no proposer either", async () => {
    const place = await scripted(model());
    await place.json([
      "optimize",
      "--skill",
      "baking",
      ...KEYWORDS,
      "--proposer",
      "anthropic",
      "--max-trials",
      "1",
    ]);
    await commitRuns(place);
    expect((await place.json(["resume", ...MORE])).error).toMatch(/would spend on anthropic/);
  });

  test("sets no price for the user's limit", async () => {
    const place = await scripted(routing);
    await place.json([...EVAL, "--price", "0,0", "--max-trials", "1"]);
    await commitRuns(place);
    const resume = ["resume", ...MORE, "--base-url", place.url, "--max-cost-usd", "1"];
    expect((await place.json(resume)).error).toMatch(/Give --price again/);
  });

  test("does not choose the folder in which the user's command starts", async () => {
    const place = await stopped();
    const job = `runs/${place.id}/job.json`;
    mkdirSync(place.path("theirs"));
    place.write(job, place.read(job).replace('"cwd": "../.."', '"cwd": "../../theirs"'));
    await commitRuns(place);
    await place.json(["resume", ...MORE, "--agent-command", COMMAND]);
    expect([place.has("started.log"), place.has("theirs/started.log")]).toEqual([true, false]);
  });

  test("goes on without its --write", async () => {
    const place = project(twoSkills);
    await place.json([...SEARCH, "--write", "--max-trials", "5"]);
    await commitRuns(place);
    const resumed = await place.json(["resume", ...MORE]);
    expect([resumed.verdict, resumed.written, place.read(SKILL)]).toEqual([
      "improved",
      false,
      twoSkills[SKILL],
    ]);
    expect(resumed.warnings.join()).toContain("--write is left out");
    await place.json(["apply"]);
    expect(place.read(SKILL)).toContain(GOOD);
  });

  test("has no file outside the project rewritten", async () => {
    const place = project(twoSkills);
    const { id } = await place.json(SEARCH);
    cpSync(place.path("skills"), place.path("../private/skills"), { recursive: true });
    for (const record of [`runs/${id}/run.json`, `runs/${id}/job.json`])
      place.write(record, place.read(record).replace('"dir": "../.."', '"dir": "../../../private"'));
    await commitRuns(place);
    expect((await place.json(["apply"])).error).toMatch(/Nothing was written.*outside the current folder/);
    rmSync(place.path(`runs/${id}/run.json`));
    expect((await place.json(["resume"])).error).toMatch(/outside the current folder/);
    expect(place.read(`../private/${SKILL}`)).toBe(twoSkills[SKILL]);
  });

  test("of a check is refused, also when git gives no answer", async () => {
    const place = project();
    await place.json(["example", "parcels", "--to", "p"]);
    await place.json(["calls", "--dir", "p", "--recorded", "p/made-up-calls.jsonl"]);
    rmSync(place.path(`runs/${runIdIn(place)}/run.json`));
    await commitRuns(place);
    expect((await place.json(["resume"], { env: NO_GIT })).error).toMatch(/Run "triggerfit calls" anew/);
  });
});

test("resume writes through no link in a run's folder", async () => {
  const { json, write, read, path } = project(twoSkills);
  const { id } = await json([...SEARCH, "--max-trials", "5"]);
  write("../notes.txt", "One line, with no end");
  rmSync(path(`runs/${id}/trials.jsonl`));
  symlinkSync(path("../notes.txt"), path(`runs/${id}/trials.jsonl`));
  expect((await json(["resume", ...MORE])).error).toMatch(/trials\.jsonl is a link/);
  expect(read("../notes.txt")).toBe("One line, with no end");
});
