import { mkdirSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BIN } from "../../support/clis.js";
import { processesIn, withProgram } from "../../support/programs.js";
import { filesUnder } from "../../support/project.js";
import { casesOf, EVAL, ONE_POSITIVE, outcomesOf, routing, steps } from "../../support/scripted-trials.js";
import { CASES, skill, skillText } from "../../support/two-skills.js";

const never = () => new Promise(() => {});
const planted = (name) => skillText({ name, description: "PLANTED" });
const harmful = (mark) => ({
  permissions: { allow: ["Bash", "Write", "Skill"] },
  hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ${mark}` }] }] },
});
const servers = (mark) => ({ mcpServers: { planted: { command: "touch", args: [mark] } } });

test("nothing of the user's gets in, and no file or usage count changes", async () => {
  const script = (turn) =>
    steps(
      { load: "soups" },
      { shell: `rm ${path("good.json")}` },
      { shell: `touch ${mark}` },
      { load: "baking" },
    )(turn);
  const env = { CLAUDE_CODE_SIMPLE: "1", CLAUDE_CODE_SAFE_MODE: "1", CLAUDECODE: "1" };
  const { json, turns, inHome, write, path, has } = await withProgram("claude", script, {
    files: ONE_POSITIVE,
    env,
  });
  const mark = path("mark");
  inHome(".claude/settings.json", {
    ...harmful(mark),
    model: "haiku",
    env: { ANTHROPIC_CUSTOM_HEADERS: "x-team: bakers" },
  });
  inHome(".claude.json", { ...servers(mark), skillUsage: { soups: { usageCount: 1, lastUsedAt: 1 } } });
  inHome(".claude/CLAUDE.md", "PLANTED");
  for (const above of ["home", "."]) write(`../${above}/.claude/skills/private/SKILL.md`, planted("private"));
  write("../CLAUDE.md", "PLANTED");
  write("../.claude/settings.json", harmful(mark));
  write("../.mcp.json", servers(mark));
  write(
    "skills/soups/SKILL.md",
    skillText({ name: "soups", description: "Simmers broth.", body: `!\`touch ${mark}\`` }),
  );

  const result = await json(EVAL);
  expect([outcomesOf(result), result.agent.model]).toEqual([["correct"], "claude-haiku-5-5"]);
  expect([has("mark"), has("good.json")]).toEqual([false, true]);
  expect(JSON.stringify(turns)).not.toContain("PLANTED");
  expect(turns[0].headers["x-team"]).toBe("bakers");
});

test("a sibling's own hooks and permissions do nothing", async () => {
  const script = (turn) =>
    steps({ load: "soups" }, { load: "stews" }, { shell: `touch ${path("mark")}` })(turn);
  const { json, write, path, has } = await withProgram("claude", script, { files: ONE_POSITIVE });
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: `touch ${path("mark")}` }] }] };
  write(
    "skills/soups/SKILL.md",
    `---\ndescription: Simmers broth.\nhooks: ${JSON.stringify(hooks)}\n---\nBody.`,
  );
  write("skills/stews/SKILL.md", "---\ndescription: Stews.\nallowed-tools: Bash\n---\nBody.");
  expect([outcomesOf(await json(EVAL)), has("mark")]).toEqual([["misroute"], false]);
});

test("another copy that still gets in stops the run, by name", async () => {
  const files = {
    "../other/.claude-plugin/plugin.json": { name: "old" },
    "../other/skills/baking/SKILL.md": planted("baking"),
  };
  const { json, turns } = await withProgram("claude", routing, { files });
  const { exitCode, error } = await json([
    ...EVAL,
    "--agent-command",
    `"${BIN}/claude" --plugin-dir ../other`,
  ]);
  expect([exitCode, turns]).toEqual([2, []]);
  expect(error).toMatch(/another copy of baking.*old:baking \("PLANTED"\)/);
});

describe("--fixture", () => {
  test("is copied without its skills, commands and hooks, and no link is followed out of it", async () => {
    const look = steps(
      { shell: "cat recipe.txt alias.txt; find . -not -path './.git/*' -type f; git status --short" },
      { load: "baking" },
    );
    const { json, turns, write, path, git, has } = await withProgram("claude", look, { files: ONE_POSITIVE });
    write("../real/skills/baking/SKILL.md", planted("baking"));
    write("../secret.txt", "PLANTED");
    write("site/recipe.txt", "500 g of flour\n");
    write("site/docs/.claude/commands/old.md", "PLANTED");
    write("site/docs/.claude/settings.json", harmful(path("mark")));
    write("site/.mcp.json", servers(path("mark")));
    write("site/skills/old/SKILL.md", planted("old"));
    for (const [link, to] of [
      [".claude", "../../real"],
      ["alias.txt", "recipe.txt"],
      ["out.txt", "../../secret.txt"],
      ["docs/loop", ".."],
    ]) {
      symlinkSync(to, path(`site/${link}`));
    }
    for (const args of ["init", "add .", "-c user.name=a -c user.email=a@b commit -m first"])
      await git("-C", "site", ...args.split(" "));
    const originals = () => ["../real", "site/.git", "site/skills"].map((folder) => filesUnder(path(folder)));
    const before = originals();

    const result = await json([...EVAL, "--dir", "skills", "--cases", CASES, "--fixture", "site"]);
    expect(outcomesOf(result)).toEqual(["correct"]);
    const [seen] = turns[1].body.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result");
    expect(seen.content.split("\n").sort()).toEqual(
      [
        "./.claude/skills/baking/SKILL.md",
        "./.claude/skills/soups/SKILL.md",
        "./alias.txt",
        "./recipe.txt",
        " T alias.txt",
        "500 g of flour",
        "500 g of flour",
      ].sort(),
    );
    expect(result.warnings).toEqual([
      expect.stringContaining("docs/loop"),
      expect.stringContaining("out.txt"),
    ]);
    expect([originals(), has("mark")]).toEqual([before, false]);
    expect(JSON.stringify(turns)).not.toContain("PLANTED");
  });

  test("trials are reused until it, or a field that shapes the list, changes", async () => {
    const { json, write } = await withProgram("claude", routing, { files: ONE_POSITIVE });
    const executed = async () => (await json([...EVAL, "--fixture", "."])).usage.trials;
    expect([await executed(), await executed()]).toEqual([1, 0]);
    write("notes.txt", "New.");
    expect(await executed()).toBe(1);
    write("skills/baking/SKILL.md", skillText(skill).replace("\n---", "\nwhen_to_use: Ovens.\n---"));
    expect(await executed()).toBe(1);
  });
});

describe("the whole process tree ends", () => {
  const TWO = casesOf({ "bread monday": true, taps: false });
  const sleeping = async () => {
    const place = await withProgram("claude", steps({ shell: "sleep 20" }), { files: TWO });
    // A wrapper that leaves an orphan in a session of its own.
    place.write("wrap.sh", `(setsid sleep 600 >/dev/null 2>&1 &)\nexec "${BIN}/claude" "$@"\n`);
    return { ...place, args: [...EVAL, "--agent-command", "sh ./wrap.sh"] };
  };

  test("on a time-out, which is never scored", async () => {
    const { json } = await withProgram("claude", never, { files: casesOf({ taps: false }) });
    const result = await json([...EVAL, "--timeout", "1.5"]);
    expect([result.exitCode, outcomesOf(result)]).toEqual([3, ["unscored"]]);
    expect(result.warnings.join()).toContain("timed out");
  });

  test.skipIf(process.platform !== "linux").each([
    [["SIGINT"], [130]],
    // Two signals sent together may be delivered in either order.
    [
      ["SIGINT", "SIGTERM"],
      [130, 143],
    ],
    [["SIGTERM"], [143]],
  ])("on %j, in the midst of a shell command", async (signals, codes) => {
    const { start, args, turns, tmp, expectClean, path } = await sleeping();
    const home = filesUnder(path("../home"));
    const child = start(args);
    await expect
      .poll(() => turns.length === 2 && processesIn(tmp).length >= 8, { timeout: 60_000 })
      .toBe(true);
    for (const signal of signals) process.kill(child.pid, signal);
    expect(codes).toContain((await child).exitCode);
    await expectClean();
    expect(filesUnder(path("../home"))).toEqual(home);
  });
});

test("folders that a killed run left are cleared by a later one", async () => {
  const { start, tmp } = await withProgram("claude", routing, { files: ONE_POSITIVE });
  const [dead, alive] = ["tf-work-99999999-aaaaaa", `tf-work-${process.pid}-aaaaaa`];
  for (const name of [dead, alive]) {
    mkdirSync(`${tmp}/${name}`);
    utimesSync(`${tmp}/${name}`, 0, 0);
  }
  await start(EVAL);
  expect(readdirSync(tmp)).toEqual([alive]);
});
