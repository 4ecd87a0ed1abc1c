// The time and memory of the README's run with the model cached, and the time of `--help`.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { check, hub, requireModel } from "./shared.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const REPORT_PEAK =
  'data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,String(process.resourceUsage().maxRSS)))';

// Scrubbed, since settings such as NODE_EXTRA_CA_CERTS slow Node's own start.
const env = { TRIGGERFIT_CACHE_DIR: hub.cacheDir, HF_HUB_OFFLINE: "1" };

/** The median time and the highest peak memory. */
function measure(args, times) {
  const runs = Array.from({ length: times }, () => {
    const start = performance.now();
    const { status, stderr, output } = spawnSync(
      process.execPath,
      ["--import", REPORT_PEAK, "bin/triggerfit.js", ...args],
      { cwd: ROOT, env, encoding: "utf8", stdio: ["ignore", "ignore", "pipe", "pipe"] },
    );
    if (status !== 0) throw new Error(stderr);
    return { milliseconds: performance.now() - start, megabytes: Number(output[3]) / 1024 };
  });
  return {
    milliseconds: runs.map((run) => run.milliseconds).sort((a, b) => a - b)[Math.floor(times / 2)],
    megabytes: Math.max(...runs.map((run) => run.megabytes)),
  };
}

await requireModel();
const out = mkdtempSync(join(tmpdir(), "triggerfit-bench-"));
try {
  const run = measure(["optimize", "--skill", "pdf-forms", "--rounds", "5", "--no-cache", "--out", out], 5);
  const help = measure(["--help"], 21);
  check(
    "the README's run takes under 10 s",
    `${(run.milliseconds / 1000).toFixed(1)} s`,
    run.milliseconds < 10_000,
  );
  check("it needs under 600 MB", `${Math.round(run.megabytes)} MB`, run.megabytes < 600);
  check("--help takes under 150 ms", `${Math.round(help.milliseconds)} ms`, help.milliseconds < 150);
} finally {
  rmSync(out, { recursive: true });
}
