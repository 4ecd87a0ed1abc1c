import { expect, test } from "vitest";
import { runProcess } from "#src/io/process/run.js";
import { project } from "../../support/project.js";

async function linesOf(script, input = "") {
  const { dir } = project();
  const lines = [];
  const start = { command: [process.execPath, "-e", script], cwd: dir, root: dir, env: {}, input };
  const exit = await runProcess(start, { onLine: (line) => lines.push(line), until: [] });
  return { lines, ...exit };
}

test("text goes in by standard input, and comes out whole though it is sent a byte at a time", async () => {
  const echo = `(async () => { for (const byte of fs.readFileSync(0)) { fs.writeSync(1, Buffer.of(byte)); await new Promise((go) => setTimeout(go, 2)); } })()`;
  expect((await linesOf(echo, '--面包 "🥖" %PATH%\nlast')).lines).toEqual(['--面包 "🥖" %PATH%', "last"]);
});

test("a program that prints one line without end is ended", async () => {
  const flood = `const more = () => process.stdout.write("x".repeat(1e6), more); more()`;
  // Windows has no signals, and taskkill gives this code.
  const status = process.platform === "win32" ? "exit code 1" : "SIGKILL";
  expect(await linesOf(flood)).toMatchObject({ lines: [], status });
});
