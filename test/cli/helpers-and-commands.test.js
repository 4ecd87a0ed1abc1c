// Starting the user's programs: how a command is split and found, and what becomes of a program's helpers.
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.js";
import { CASES, commandAgent, twoSkills } from "../support/two-skills.js";

const CONTRACT = "evals/skills/baking/contract.sh";
const oneCase = { ...twoSkills, [CASES]: [{ query: "rye", should_trigger: true }] };

describe.runIf(process.platform === "linux")(
  "a helper in a session of its own, which Linux alone can find",
  () => {
    const isAlive = (pid) =>
      existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

    /** `start` is a line of shell that starts the helper, which keeps the pipes open, and waits for it. */
    function withHelper(prefix = "") {
      const place = project(oneCase);
      const file = place.path("pid");
      const pid = () => Number(place.read("pid"));
      onTestFinished(() => void (isAlive(pid()) && process.kill(pid())));
      const start = `${prefix} setsid sh -c 'cd /; echo $$ > ${file}; exec sleep 600' & until [ -s ${file} ]; do sleep 0.05; done`;
      return { ...place, pid, start };
    }

    test("ends with the contract's script, which passes", async () => {
      const { json, write, pid, start } = withHelper();
      write(CONTRACT, `${start}\n`);
      expect(await json(["contract"])).toMatchObject({ exitCode: 0, checks: [{ status: "pass" }] });
      await expect.poll(() => isAlive(pid()), { timeout: 20_000 }).toBe(false);
    });

    test("ends with a script that times out", async () => {
      const { json, write, pid, start } = withHelper();
      write(CONTRACT, `(${start})\nsleep 600\n`);
      const { checks } = await json(["contract", "--timeout", "5"]);
      expect(checks).toMatchObject([{ status: "fail", detail: "it timed out after 5 s" }]);
      await expect.poll(() => isAlive(pid()), { timeout: 20_000 }).toBe(false);
    });

    test("ends with an agent's program", async () => {
      const { json, write, path, pid, start } = withHelper();
      write("agent.sh", `[ "$1" = --version ] || exit 1\n${start}\necho 1.2.3\n`);
      const { agents } = await json([
        "doctor",
        "--agent",
        "gemini",
        "--agent-command",
        `sh ${path("agent.sh")}`,
      ]);
      expect(agents).toMatchObject([{ version: "1.2.3" }]);
      await expect.poll(() => isAlive(pid()), { timeout: 20_000 }).toBe(false);
    });

    test("does not hold up a script's result if it cannot be found", async () => {
      const { json, write, start } = withHelper("env -i");
      write(CONTRACT, `${start}\nprintf '1..1\\nok 1 - the last line has no end'\n`);
      const { checks } = await json(["contract"]);
      expect(checks).toMatchObject([{ name: "the last line has no end", status: "pass" }]);
    });
  },
);

test("a program's arguments arrive as they were typed", async () => {
  const { run, path, read } = project({
    ...twoSkills,
    "agent.cjs": `require("fs").writeFileSync(process.env.SEEN + process.argv.at(-1), JSON.stringify(process.argv.slice(2)));`,
  });
  const args = String.raw`--settings="a b" Bash(ls) http://h/?a=1&b=2 C:\tools\x.json`;
  await run(["doctor", "--agent", "gemini", "--agent-command", `"${process.execPath}" ./agent.cjs ${args}`], {
    env: { SEEN: path("seen") },
  });
  expect(JSON.parse(read("seen--version"))).toEqual([
    "--settings=a b",
    "Bash(ls)",
    "http://h/?a=1&b=2",
    "C:\\tools\\x.json",
    "--version",
  ]);
});

test("a quote that is never closed is refused", async () => {
  const args = ["eval", "--skill", "baking", "--agent", "gemini", "--agent-command", './agent --name "a b'];
  const { exitCode, stderr } = await project(twoSkills).run(args);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("never closed")]);
});

test("an edit to a script whose path is partly quoted is not hidden by the cache", async () => {
  const { json, write } = project(oneCase);
  const firedWith = async (loaded) => {
    write("my agent/run.sh", `echo '${JSON.stringify({ loaded })}'`);
    const { skills } = await json(["eval", "--skill", "baking", ...commandAgent('sh ./"my agent"/run.sh')]);
    return skills[0].cases[0].fired;
  };
  expect([await firedWith([]), await firedWith(["baking"])]).toEqual([0, 1]);
});

test.skipIf(process.platform === "win32")(
  "a folder, or a file without the executable bit (which Windows lacks), is not an installed program",
  async () => {
    const { json, path } = project({
      ...twoSkills,
      "bin/claude/notes": "",
      "bin/codex": "",
      "bin/gemini": "",
    });
    chmodSync(path("bin/gemini"), 0o755);
    const { notInstalled } = await json(["doctor"], { env: { PATH: path("bin") } });
    expect(notInstalled).toEqual(["claude", "codex", "copilot", "opencode"]);
  },
);
