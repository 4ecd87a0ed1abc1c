import stringWidth from "string-width";
import { expect, test } from "vitest";
import { project, repository } from "../support/project.js";
import { required } from "../support/tools.js";
import {
  CASES,
  commandAgent,
  GOOD,
  KEYWORDS,
  SKILL,
  skill,
  skillText,
  twoSkills,
} from "../support/two-skills.js";

const CONFIG = { "triggerfit.config.json": { model: "keywords" } };
const lastCommand = (stdout) => /\n {2}(triggerfit (?:.*\\\n)*.*)$/.exec(stdout)?.[1];
const tooWide = (text) => text.split(/\r?\n/).filter((line) => stringWidth(line) > 80);

test("each result's last command leads on, from lint to the gate, in an awkward folder", async () => {
  const folder = "-my 技能 'x'";
  const name = "baking-for-a-name-that-is-far-too-long-for-one-line-of-a-table";
  const place = await repository(
    project({
      ...CONFIG,
      [`${folder}/skills/b/SKILL.md`]: skillText({ ...skill, name }),
      [`${folder}/skills/b/evals/triggers.json`]: twoSkills[CASES],
      [`${folder}/skills/soups/SKILL.md`]: twoSkills["skills/soups/SKILL.md"],
      [`${folder}/skills/soups/evals/triggers.json`]: [{ query: "broth for two", should_trigger: true }],
    }),
  );
  const ran = [];
  let line = `triggerfit lint --dir="${folder}" --disable name`;
  while (ran.length < 7) {
    const { exitCode, stdout, stderr } = await place.shell(line);
    expect(exitCode, stdout + stderr).toBe(0);
    // A path is never broken.
    expect(tooWide(stdout).filter((text) => !text.includes(`/${name}/`))).toEqual([]);
    ran.push(line.split(" ")[1]);
    line = lastCommand(stdout);
    if (ran.at(-1) === "report") break;
  }
  expect(ran).toEqual(["lint", "eval", "optimize", "apply", "compare", "report"]);
  expect(place.read("report.html")).toContain("better beyond noise");
});

test("a dry run ends with the same command for real, and the only skill needs no name", async () => {
  const { run } = project({ [SKILL]: twoSkills[SKILL], [CASES]: twoSkills[CASES] });
  const { stdout } = await run(["optimize", "--dry-run", ...KEYWORDS]);
  expect(lastCommand(stdout)).toBe("triggerfit optimize --model keywords");
});

test("a skill with no cases is led to a model that drafts some", async () => {
  const { run } = project({ [`mine/${SKILL}`]: twoSkills[SKILL] });
  const command = "triggerfit cases generate --dir mine --skill baking --proposer claude";
  for (const args of [["lint"], ["cases", "list"]])
    expect(lastCommand((await run([...args, "--dir", "mine"])).stdout)).toBe(command);
  expect((await run(["optimize", "--dir", "mine"])).stderr).toContain(command);
});

test("example copies a suite that works, and never over other files", async () => {
  const { json, shell, run, read } = project({ "mine/notes.txt": "Mine." });
  const { stdout } = await run(["example", "parcels", "--to", "a b"]);
  expect(await shell(lastCommand(stdout))).toMatchObject({ exitCode: 0 });
  expect(await json(["example", "--to", "mine"])).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining("--to"),
  });
  expect([read("mine/notes.txt"), (await json(["example"])).skills.length]).toEqual(["Mine.", 5]);
});

test.each([
  [["optimize", "--eval-set", "x.json"], "skill-creator. Here it is --cases."],
  [["eval", "baking"], "Name a skill with --skill"],
  [["evl"], "Did you mean eval? For help and an example: triggerfit --help"],
])("%j is told what to type", async (args, cure) => {
  expect(await project().run(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cure) });
});

test.runIf(process.platform === "linux")(
  "on a terminal, errors wrap too, and NO_COLOR is obeyed",
  async ({ skip }) => {
    const script = required(skip, "script");
    const { shell, write } = project(twoSkills);
    write(
      "session.sh",
      'stty cols 80\n"$NODE" "$BIN" eval --skill nonesuch --dir skills --model keywords\n"$NODE" "$BIN" lint --disable x',
    );
    const printed = async (env) =>
      (
        await shell(`${script} -qec 'sh session.sh' /dev/null < /dev/null`, {
          env: { TERM: "xterm-256color", ...env },
        })
      ).stdout;
    expect(await printed({})).toContain("\u001b[31mError");
    const plain = await printed({ NO_COLOR: "1" });
    expect([plain.includes("The rules are"), plain.includes("\u001b"), tooWide(plain)]).toEqual([
      true,
      false,
      [],
    ]);
  },
);

test("a step after a free run stays free, whatever the config file names", async () => {
  const { run } = project({
    ...twoSkills,
    "triggerfit.config.json": { agent: "anthropic", proposer: "anthropic" },
  });
  for (const args of [["eval", "--agent", "local", ...KEYWORDS], ["example"]])
    expect(lastCommand((await run(args)).stdout)).toMatch(/--agent local.*--proposer local/s);
});

test("a step shows no key, and keeps a name that only looks like one", async () => {
  const { run } = project({ "sk-learn-pipelines-v2/SKILL.md": twoSkills[SKILL], "c.json": twoSkills[CASES] });
  const flags = ["--skill", "sk-learn-pipelines-v2", "--cases", "c.json"];
  const { stdout } = await run([
    "eval",
    ...flags,
    ...commandAgent("./a --token 'hunter2hunter2'"),
    "--dry-run",
  ]);
  expect(stdout).toMatch(/in place of \[key\]:.*sk-learn-pipelines-v2/s);
  expect(stdout).not.toContain("hunter2");
});

test("the check after apply has the run's cases, and an author's candidate may quote a command", async () => {
  const place = await repository(
    project({
      [SKILL]: twoSkills[SKILL],
      "../set.json": twoSkills[CASES],
      "own.json": [`${GOOD} Runs \`oven heat\`.`],
      ...CONFIG,
    }),
  );
  await place.run(["optimize", "--cases", "../set.json", "--candidates", "own.json"]);
  const { stdout } = await place.run(["apply"]);
  expect((await place.shell(lastCommand(stdout))).stdout).toContain("Verdict: better");
});
