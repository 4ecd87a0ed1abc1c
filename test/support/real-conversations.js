// Has the pinned programs write real transcripts, against a scripted model.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { quoteForShell } from "#src/util/text.js";
import { codexConfig } from "./clis.js";
import { processesIn, withProgram } from "./programs.js";
import { PATIENCE, startInTerminal } from "./terminal.js";
import { siblings, skill, skillText } from "./two-skills.js";

export const PLANTED_KEY = "sk-ant-api03-Zq7planted4Xw9key2Lm5Rt8";

const ENTER_AGAIN_MS = 400;

const PROGRAMS = {
  claude: {
    skills: ".claude/skills",
    transcripts: ".claude/projects",
    sigil: "/",
    interactive: ["claude"],
    ready: /shift\+tab|shortcuts/,
    batch: (text, isResumed) => ["claude", "-p", ...(isResumed ? ["--continue"] : []), text],
    home: (dir) => ({
      ".claude.json": { hasCompletedOnboarding: true, projects: { [dir]: { hasTrustDialogAccepted: true } } },
    }),
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1", DISABLE_TELEMETRY: "1" },
  },
  codex: {
    skills: ".agents/skills",
    transcripts: ".codex/sessions",
    sigil: "$",
    // It would otherwise leave a server running.
    interactive: ["codex", "--no-daemon"],
    ready: /default.*project/s,
    batch: (text, isResumed) => [
      ...["codex", "exec", "--skip-git-repo-check"],
      ...(isResumed ? ["resume", "--last"] : []),
      text,
    ],
    home: (dir, url) => ({
      ".codex/config.toml": `check_for_update_on_startup = false
${codexConfig(url, "omit_skill_descriptions = false\nplugins = false")}
[analytics]
enabled = false
[projects.${JSON.stringify(dir)}]
trust_level = "trusted"
`,
    }),
  },
  gemini: {
    skills: ".agents/skills",
    transcripts: ".gemini/tmp",
    sigil: "/",
    interactive: ["gemini", "--yolo"],
    ready: /2 skills/,
    batch: (text, isResumed) => [
      "gemini",
      "--yolo",
      ...(isResumed ? ["--resume", "latest"] : []),
      "-p",
      text,
    ],
    home: () => ({
      ".gemini/settings.json": {
        model: { name: "gemini-2.5-flash" },
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      },
    }),
    env: { GEMINI_CLI_NO_RELAUNCH: "true" },
  },
};

/** What the user types, and what the model does before it answers. `$` stands for the program's way to call a skill. */
const INTERACTIVE = [
  { types: `why does ${PLANTED_KEY} not work for ann@example.com` },
  { types: "bake a rye loaf", model: () => ({ load: "baking" }) },
  { types: "simmer a stock", model: (skills) => ({ shell: `cat ${skills}/soups/SKILL.md` }) },
  { types: "$baking proof the dough overnight" },
  { types: "something warm for a cold" },
  // The space closes the list of completions.
  { types: "$soups " },
];
const BATCH = [
  { types: "shape a baguette", model: () => ({ load: "baking" }) },
  { types: "$soups clarify a consomme" },
];

/** The candidates that `realConversations` must give, as [seen, skill, query]. */
export const REAL_CANDIDATES = [
  ["invoked", "soups", "clarify a consomme"],
  ["invoked", "baking", "proof the dough overnight"],
  ["invoked", "soups", "something warm for a cold"],
  ["loaded", "baking", "shape a baguette"],
  ["loaded", "baking", "bake a rye loaf"],
  ["loaded", "soups", "simmer a stock"],
  ["none", null, "why does [key] not work for [email]"],
];

/**
 * The project of two skills, in which `name` has had one conversation in a terminal and a later one without.
 * It gives what `withProgram` does, and `home`. `files` are added to the project.
 */
export async function realConversations(name, files = {}) {
  const program = PROGRAMS[name];
  let turn = { number: 0 };
  const script = ({ body }) => {
    // A request with no tools asks for a title or the like.
    if (!/"(?:Skill|activate_skill|exec)"/.test(JSON.stringify(body))) return { say: "Cooking" };
    turn.hasArrived = true;
    const step = turn.model?.(program.skills);
    turn.model = null;
    return step ?? { say: `Answer${turn.number}.` };
  };
  const staged = [skill, ...siblings].map((one) => [
    `${program.skills}/${one.name}/SKILL.md`,
    skillText(one),
  ]);
  const place = await withProgram(name, script, { files, env: program.env });
  const home = place.plain.env.HOME;
  for (const [path, content] of Object.entries(program.home(place.dir, place.url)))
    place.inHome(path, content);
  for (const [path, content] of staged) place.write(path, content);

  const options = {
    cwd: place.dir,
    env: { ...place.env, HOME: home, TERM: "xterm-256color", LANG: "C.UTF-8", SHELL: "/bin/sh" },
    extendEnv: false,
  };
  const begin = ({ types, model }) => {
    turn = { number: turn.number + 1, model, hasArrived: false };
    return types.replace(/^\$/, () => program.sigil);
  };
  const isAnswered = () => savedText(join(home, program.transcripts)).includes(`Answer${turn.number}.`);

  await inTerminal(program, options, async ({ send, until }) => {
    for (const step of INTERACTIVE) {
      send(`\x1b[200~${begin(step)}\x1b[201~`);
      // An Enter that comes too soon after a paste is taken for a part of it.
      await until(() => turn.hasArrived || void send("\r"), ENTER_AGAIN_MS);
      await until(isAnswered);
    }
  });
  for (const [index, step] of BATCH.entries()) {
    const [file, ...args] = program.batch(begin(step), index > 0);
    await execa(file, args, { ...options, stdin: "ignore" });
  }
  return { ...place, home };
}

function savedText(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names
    .flatMap((one) => (one.endsWith(".jsonl") ? readFileSync(join(folder, one), "utf8") : []))
    .join();
}

/** Runs the program for as long as `use` takes. */
async function inTerminal({ interactive, ready }, options, use) {
  const terminal = startInTerminal(`exec ${quoteForShell(...interactive)}`, options, 120);
  try {
    await terminal.until(() => ready.test(terminal.screen()));
    await use(terminal);
  } finally {
    terminal.child.kill();
    await terminal.child;
    await expect.poll(() => processesIn(options.cwd), PATIENCE).toEqual([]);
  }
}
