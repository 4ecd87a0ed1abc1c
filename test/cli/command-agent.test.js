import { execa } from "execa";
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { CASES, commandAgent, siblings, twoSkills, VAGUE } from "../support/two-skills.js";

const oneCase = (query = "rye") => ({ ...twoSkills, [CASES]: [{ query, should_trigger: true }] });
const evalWith = (command, ...flags) => ["eval", "--skill", "baking", ...commandAgent(command), ...flags];
const HANG = "sleep 600 & echo $! >> pids; wait";

async function living(pids) {
  const { stdout } = await execa("ps", ["-o", "stat=", "-p", pids.trim().split("\n").join()], {
    reject: false,
  });
  return stdout.split("\n").filter((state) => /^\s*[^Z\s]/.test(state));
}

test("a trial goes in by standard input, and a query never meets the shell", async () => {
  const query = '$(touch owned) `touch owned` "; touch owned';
  const { json, read, has } = project(oneCase(query));
  const result = await json(evalWith(`cat > seen.json; echo '{"loaded": ["baking"]}'`));
  expect(result).toMatchObject({ exitCode: 0, rehearsal: false, skills: [{ score: { recall: 1 } }] });
  expect(JSON.parse(read("seen.json"))).toEqual({
    query,
    run: 0,
    skills: [{ name: "baking", description: VAGUE }, ...siblings],
  });
  expect(has("owned")).toBe(false);
});

test("an error beside the loads is no miss", async () => {
  const { exitCode, skills } = await project(oneCase()).json(
    evalWith(`echo '{"loaded": [], "error": ["down"]}'`),
  );
  expect([exitCode, skills[0].cases[0].outcome]).toEqual([3, "unscored"]);
});

test.each([
  ["echo hello", /printed "hello"/],
  [`echo '{"loaded": "baking"}'`, /expected the command to print/],
  [`echo '{"loaded": []}'; exit 4`, /exit code 4/],
  ["no-such-program-here", /could not be started/],
  ["yes", /printed more than/],
])("%s is a failed trial", async (command, cause) => {
  const result = await project(oneCase()).json(evalWith(command));
  expect(result).toMatchObject({ exitCode: 3, status: "failed", skills: [{ score: null }] });
  expect(result.warnings.join("\n")).toMatch(cause);
});

test("a time-out ends all that the command started", async () => {
  const { json, read } = project(oneCase());
  expect(await json(evalWith(HANG, "--timeout", "1"))).toMatchObject({ exitCode: 3, usage: { errors: 3 } });
  await expect.poll(() => living(read("pids")), { timeout: 20_000 }).toEqual([]);
});

test.runIf(process.platform === "linux")("a helper that detaches itself ends with its trial", async () => {
  const { json, read } = project(oneCase());
  const command = `setsid sh -c 'echo $$ >> pids; exec sleep 600' & until [ -s pids ]; do sleep 0.05; done; echo '{"loaded": []}'`;
  expect(await json(evalWith(command))).toMatchObject({ exitCode: 0, usage: { errors: 0 } });
  await expect.poll(() => living(read("pids")), { timeout: 20_000 }).toEqual([]);
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s ends the agent and saves the run", async (signal, code) => {
  const { run, read, has } = project(oneCase());
  const running = run([...evalWith(HANG), "--json"]);
  await expect.poll(() => has("pids") && read("pids"), { timeout: 60_000 }).toBeTruthy();
  running.kill(signal);
  const { exitCode, stdout } = await running;
  expect(exitCode).toBe(code);
  expect(JSON.parse(read(`runs/${JSON.parse(stdout).id}/run.json`)).status).toBe("partial");
  await expect.poll(() => living(read("pids")), { timeout: 20_000 }).toEqual([]);
});
