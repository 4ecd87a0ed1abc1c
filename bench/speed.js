// The time and memory of the README's run with the model cached, and the time of `--help`.
// Given a corpus, also the time of `route` and the programs that `doctor` starts, on a large collection.
import { join } from "node:path";
import { localAgent } from "../dist/agents/local/agent.js";
import { listCases } from "../dist/index.js";
import { measure, typical } from "./executable.js";
import { check, corpusArgument, requireModel, temporaryFolder } from "./shared.js";

const model = await requireModel();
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

if (process.argv[2]) {
  const collection = join(corpusArgument("bench:speed"), "suites/product-on-purpose--pm-skills");
  await timeRoute(collection);
  await compareShortlist(collection);
  await (await import("./doctor-starts.js")).countStarts(collection);
} else console.log("To measure route and doctor too: npm run bench:speed -- CORPUS");

/** route keeps nothing between calls, so each of these is a first use. */
async function timeRoute(cwd) {
  const requests = {
    "shares words with many skills": "Plan a design sprint so that the product team can test a new feature",
    "shares words with none": "Will it rain tomorrow?",
  };
  for (const [kind, request] of Object.entries(requests)) {
    const { seconds, cpuSeconds, megabytes } = await typical(5, () =>
      measure(["route", request], {}, { cwd }),
    );
    check(
      `route on pm-skills takes under 3 s, for a request that ${kind}`,
      `${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of CPU, ${Math.round(megabytes)} MB)`,
      seconds < 3,
    );
  }
}

/** What that speed costs: route scores only the likeliest skills, and eval scores all. */
async function compareShortlist(dir) {
  const { skills } = await listCases({ dir });
  const queries = [...new Set(skills.flatMap(({ cases }) => cases.map(({ query }) => query)))];
  const loadsOf = (agent) =>
    Promise.all(queries.map(async (query) => (await agent.trial({ query, skills })()).loaded.join()));
  const [whole, quick] = await Promise.all(
    [localAgent(model), localAgent(model, { always: null })].map(loadsOf),
  );
  const same = quick.filter((loaded, index) => loaded === whole[index]).length;
  check(
    "route on pm-skills answers as eval does for 99% of the requests",
    `${same} of ${queries.length}`,
    same >= 0.99 * queries.length,
  );
}
