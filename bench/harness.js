// Times the claude agent beside `claude plugin eval`, on the same cases and the same scripted server.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { BIN, PATH, VERSIONS } from "../test/support/clis.js";
import { scriptedModel } from "../test/support/scripted-model.js";
import { check, printTable } from "./shared.js";

const TRIGGERFIT = fileURLToPath(new URL("../bin/triggerfit.js", import.meta.url));
const [CASES, RUNS, REPEATS] = [20, 3, 3];
const TRIALS = CASES * RUNS;
// `claude plugin eval` allows at most 8.
const CONCURRENCIES = [1, 4, 8];
const REFUSALS = [400, 401, 403, 429, 500];
const REFUSAL_SECONDS = 15;

const cases = Array.from({ length: CASES }, (_, index) => ({
  query: index % 2 === 0 ? `Bake loaf number ${index}.` : `Mend tap number ${index}.`,
  should_trigger: index % 2 === 0,
}));

const base = mkdtempSync(join(tmpdir(), "triggerfit-bench-"));
const write = (name, text) => {
  mkdirSync(dirname(join(base, name)), { recursive: true });
  writeFileSync(join(base, name), text);
};
write("home/.keep", "");
write("plugin/.claude-plugin/plugin.json", JSON.stringify({ name: "kitchen" }));
write("plugin/skills/baking/SKILL.md", "---\nname: baking\ndescription: Bakes bread.\n---\nKnead.\n");
write("cases.json", JSON.stringify(cases));
for (const [index, { query, should_trigger: label }] of cases.entries()) {
  const bounds = label ? "min: 1" : "min: 0\nmax: 0";
  write(`plugin/evals/case-${index}/prompt.md`, `---\nmax_turns: 4\nallowed_tools: [Skill]\n---\n${query}\n`);
  write(`plugin/evals/case-${index}/graders/skill.md`, `---\ntype: tool_used\ntool: Skill\n${bounds}\n---\n`);
}

const ours = (command, ...flags) => [
  process.execPath,
  ...[
    TRIGGERFIT,
    command,
    "--agent",
    "claude",
    "--skill",
    "baking",
    "--cases",
    "cases.json",
    "--no-cache",
    "--json",
    ...flags,
  ],
];
const TOOLS = {
  triggerfit: {
    command: (workers) => ours("eval", "--concurrency", workers),
    right: ({ skills }) =>
      skills[0].cases.reduce(
        (sum, { shouldTrigger, fired, runs }) => sum + (shouldTrigger ? fired : runs - fired),
        0,
      ),
  },
  "claude plugin eval": {
    command: (workers) => [
      join(BIN, "claude"),
      ...[
        "plugin",
        "eval",
        "plugin",
        "--no-publish",
        "--trust-plugin",
        "--ablation",
        "none",
        "--runs",
        String(RUNS),
      ],
      ...["--concurrency", workers, "--output-dir", "results", "--json"],
    ],
    right: ({ cases: results }) =>
      results.flatMap(({ arms }) => arms.with).filter(({ score }) => score === 1).length,
  },
};

async function timed([file, ...args], script) {
  const model = await scriptedModel(script);
  const env = {
    PATH,
    HOME: join(base, "home"),
    ANTHROPIC_API_KEY: "sk-ant-dummy",
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  };
  const result = await execa(file, args, {
    cwd: base,
    env,
    extendEnv: false,
    reject: false,
    stdin: "ignore",
  });
  model.close();
  return { ...result, seconds: result.durationMs / 1000, turns: model.turns };
}

const loadsAtOnce = ({ query, turn }) =>
  turn === 0 && query.startsWith("Bake") ? { load: "kitchen:baking" } : { say: "Done." };
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function sideBySide(workers) {
  const runs = Object.fromEntries(Object.keys(TOOLS).map((tool) => [tool, []]));
  // The two take turns, so that a busy spell of the machine hits both.
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const [tool, { command }] of Object.entries(TOOLS))
      runs[tool].push(await timed(command(String(workers)), loadsAtOnce));
  }
  return Object.entries(runs).map(([tool, all]) => ({
    tool,
    workers,
    seconds: median(all.map(({ seconds }) => seconds)),
    requests: Math.max(...all.map(({ turns }) => turns.length)),
    right: Math.min(...all.map(({ stdout }) => TOOLS[tool].right(JSON.parse(stdout)))),
  }));
}

try {
  console.log(
    `Claude Code ${VERSIONS.claude}, ${TRIALS} trials. The median time and the worst counts of ${REPEATS} runs.`,
  );
  const pairs = [];
  for (const workers of CONCURRENCIES) pairs.push(await sideBySide(workers));
  printTable(
    ["Tool", "At a time", "Seconds", "Requests", "Trials right"],
    pairs
      .flat()
      .map(({ tool, workers, seconds, requests, right }) => [
        tool,
        workers,
        seconds.toFixed(1),
        requests,
        right,
      ]),
  );
  for (const [own, theirs] of pairs) {
    check(
      `no slower at ${own.workers}`,
      `${(own.seconds / theirs.seconds).toFixed(2)} of the time`,
      own.seconds <= theirs.seconds,
    );
    check(
      `one request a trial at ${own.workers}, all right`,
      own.requests,
      own.requests === TRIALS && own.right === TRIALS,
    );
  }
  for (const command of ["eval", "optimize"]) {
    for (const status of REFUSALS) {
      const { exitCode, seconds } = await timed(ours(command), () => ({ status }));
      const claim = `${command} with every request refused (${status}) exits 3 within ${REFUSAL_SECONDS} s`;
      check(
        claim,
        `exit ${exitCode} after ${seconds.toFixed(1)} s`,
        exitCode === 3 && seconds <= REFUSAL_SECONDS,
      );
    }
  }
} finally {
  rmSync(base, { recursive: true, force: true });
}
