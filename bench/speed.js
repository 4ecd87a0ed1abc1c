// The time and memory of the README's run with the model cached, and the time of `--help`.
import { measure, typical } from "./executable.js";
import { check, requireModel, temporaryFolder } from "./shared.js";

await requireModel();
const optimize = [
  "optimize",
  "--skill",
  "pdf-forms",
  "--rounds",
  "5",
  "--no-cache",
  "--out",
  temporaryFolder(),
];
const run = await typical(5, () => measure(optimize));
const help = await typical(21, () => measure(["--help"]));
check("the README's run takes under 10 s", `${run.seconds.toFixed(1)} s`, run.seconds < 10);
check("it needs under 600 MB", `${Math.round(run.megabytes)} MB`, run.megabytes < 600);
check("--help takes under 150 ms", `${Math.round(help.seconds * 1000)} ms`, help.seconds < 0.15);
