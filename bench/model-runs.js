// One skill's runs of the executable, on temporary copies.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { digest } from "../dist/util/digest.js";
import { holdAway, vagueDescription } from "./recovery.js";
import { hub } from "./shared.js";

const BIN = fileURLToPath(new URL("../bin/triggerfit.js", import.meta.url));
const SEED = 1;
const CONTROL_FAILED = /the control did not fire/;
/** A model on a CPU answers one request at a time, and slowly. */
const PATIENCE = ["--concurrency", "1", "--timeout", "1800"];

/** Optimizes a vague description on the model and on `local`, then scores each text on the model. Null if it fails the control. */
export async function measure(subject, { baseUrl, model, rounds, out }) {
  const { away, rest } = holdAway(subject, SEED);
  const vague = vagueDescription(subject.skill);
  const run = (args, description, cases) => runOnce(args, projectFiles(subject, description, cases), out);
  const server = ["--agent", "openai", "--base-url", baseUrl, "--model", model];
  const onModel = [...server, "--max-turns", "1", "-k", "1", ...PATIENCE];
  const scored = async (description) => (await run(["eval", ...onModel], description, away)).skills[0];
  const optimize = (args) => run(["optimize", ...args], vague, rest);
  const outcomeOf = async ({ verdict, unproven, best, usage, rounds: tried }) => {
    const rewritten = verdict === "improved" || unproven !== null;
    const candidates = tried.flatMap((round) => round.candidates);
    return { verdict, usage, rewritten, candidates, ...(await scored((unproven ?? best).description)) };
  };
  const byModel = await optimize([...onModel, "--no-draft", "--rounds", String(rounds)]);
  if (byModel.status !== "complete") return null;
  return {
    name: subject.skill.name,
    vague: await scored(vague),
    model: await outcomeOf(byModel),
    local: await outcomeOf(await optimize(["--agent", "local"])),
    author: await scored(subject.skill.description),
  };
}

/** The siblings get no cases, since a borrowed one could repeat one that is held away. */
function projectFiles({ skill, siblings }, description, cases) {
  const skillFile = (name, text, body) => [
    `skills/${name}/SKILL.md`,
    `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(text)}\n---\n${body}`,
  ];
  const rows = cases.map(({ query, shouldTrigger }) => ({ query, should_trigger: shouldTrigger }));
  return {
    skill: skill.name,
    files: [
      skillFile(skill.name, description, skill.body),
      ...siblings.map((sibling) => skillFile(sibling.name, sibling.description, "")),
      [`evals/skills/${skill.name}/triggers.json`, JSON.stringify(rows)],
    ],
  };
}

/** A finished run's document is saved, since the trial cache holds no proposals. */
async function runOnce(args, project, out) {
  const saved = join(out, "documents", `${digest(JSON.stringify([args, project]))}.json`);
  if (!existsSync(saved)) write(saved, await execute([...args, "--out", out], project));
  return JSON.parse(readFileSync(saved, "utf8"));
}

async function execute(args, { skill, files }) {
  console.error(`${skill}: ${args.slice(0, 3).join(" ")}`);
  const cwd = mkdtempSync(join(tmpdir(), "triggerfit-bench-"));
  try {
    for (const [path, text] of files) write(join(cwd, path), text);
    const env = { HOME: cwd, TRIGGERFIT_CACHE_DIR: hub.cacheDir, HF_HUB_OFFLINE: "1" };
    const line = [BIN, ...args, "--skill", skill, "--json"];
    const { stdout } = await promisify(execFile)(process.execPath, line, { cwd, env }).catch((error) => {
      if (CONTROL_FAILED.test(error.stdout)) return error;
      throw new Error(`triggerfit ${args[0]} gave no result for ${skill}.\n${error.stderr}`);
    });
    return stdout;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
