// The whole loop with a real language model that decides and rewrites. See docs/real-model.md.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { startAdapter } from "./model-adapter.js";
import { printFigures, printRewrites } from "./model-report.js";
import { measure } from "./model-runs.js";
import { subjectsInOrder } from "./model-skills.js";
import { corpusArgument, requireModel } from "./shared.js";

const corpus = corpusArgument("bench:model");
const { values } = parseArgs({
  args: process.argv.slice(3),
  options: {
    "base-url": { type: "string", default: "http://127.0.0.1:8080/v1" },
    "adapter-port": { type: "string" },
    model: { type: "string", default: "smollm2" },
    skills: { type: "string", default: "12" },
    rounds: { type: "string", default: "1" },
    out: { type: "string", default: "runs/bench-model" },
  },
});
const { "base-url": server, "adapter-port": adapterPort, model, skills, rounds } = values;
const out = resolve(process.env.INIT_CWD ?? ".", values.out);

await requireModel();
const baseUrl = adapterPort ? await startAdapter(server, Number(adapterPort)) : server;
const results = [];
for (const subject of subjectsInOrder(corpus)) {
  const result = await measure(subject, { baseUrl, model, rounds, out });
  if (!result) {
    console.log(`${subject.skill.name}\n  Passed over: the model does not load it even when told to.\n`);
    continue;
  }
  printRewrites(result);
  if (results.push(result) >= Number(skills)) break;
}
printFigures(results);
