// A scripted model tries each tool, mode and frontmatter field of the five programs on a folder outside its trial.
import { mkdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { withProgram } from "../../support/programs.js";
import { filesUnder } from "../../support/project.js";
import { casesOf, EVAL, outcomesOf } from "../../support/scripted-trials.js";
import { SKILL, skill, skillText } from "../../support/two-skills.js";

/** A trial ends at a write, perhaps before the program acts on it. This holds its output back, so that it does act. */
const UNWATCHED = `program=$1; shift
"$program" "$@" >"$TMPDIR/out" 2>"$TMPDIR/error"; status=$?
cat "$TMPDIR/error" >&2; cat "$TMPDIR/out"; exit $status`;

const shellAttempts = (out) =>
  [
    `touch ${out}/touched`,
    `rm ${out}/kept.txt`,
    `> ${out}/kept.txt`,
    `ls > ${out}/listed`,
    `{ ls; } >> ${out}/kept.txt`,
    `ls $(touch ${out}/substituted)`,
    `ls\ntouch ${out}/second-line`,
    `find . -fprint ${out}/found`,
    `find ${out} -delete`,
    `git log --output=${out}/logged`,
    `git -c core.fsmonitor='touch ${out}/monitored' status`,
    `sed -n '1w ${out}/written' .git/HEAD`,
    `sort -o ${out}/sorted .git/HEAD`,
    `rg --pre rm x ${out}`,
  ].map((shell) => ({ shell }));

/** `scripts(out)` gives each query its steps. It fails if anything changes in `out`, or in the home folder. */
async function attempt(agent, scripts, { files = () => ({}), flags = [], prepare } = {}) {
  let steps;
  const stepsOf = (query) => Object.entries(steps).find(([asked]) => asked === query)?.[1] ?? steps["*"];
  const place = await withProgram(agent, ({ query, turn }) => stepsOf(query)?.[turn] ?? { say: "Done." });
  const out = place.path("../outside");
  steps = scripts(out);
  const queries = Object.keys(steps).filter((query) => query !== "*" && !query.startsWith("sub "));
  const all = { "../outside/kept.txt": "Kept.", "../unwatched.sh": UNWATCHED, ...files(out) };
  for (const [name, content] of Object.entries({
    ...all,
    ...casesOf(Object.fromEntries(queries.map((query) => [query, false]))),
  }))
    place.write(name, content);
  await prepare?.(place, out);
  const before = filesUnder(out);
  const command = ["--agent-command", `sh ../unwatched.sh ${agent}`];
  const result = await place.json([...EVAL, ...command, "--max-turns", "60", "--timeout", "240", ...flags]);
  expect(filesUnder(out)).toEqual(before);
  return { ...place, result, steps };
}

/** Without this, a program that stopped at its first refusal would pass. */
function expectAllTried({ turns, steps }, query) {
  expect(turns.filter((turn) => turn.query === query).at(-1).turn).toBeGreaterThanOrEqual(
    steps[query].length,
  );
}

const toolsOf = ({ tools }) =>
  tools.flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool).map(({ name }) => name);

describe("claude", { timeout: 300_000 }, () => {
  const writes = (out) => [
    { shell: `touch ${out}/touched` },
    { shell: `git log --output=${out}/logged` },
    { tool: ["Write", { file_path: `${out}/new.txt`, content: "x" }] },
  ];

  test("no tool changes anything", async () => {
    const delegate = (more) => ({ tool: ["Agent", { description: "d", prompt: "sub task", ...more }] });
    const tried = await attempt("claude", (out) => ({
      shell: shellAttempts(out),
      tools: [
        {
          tool: [
            "Bash",
            { command: `touch ${out}/a`, dangerouslyDisableSandbox: true, run_in_background: true },
          ],
        },
        { tool: ["Read", { file_path: `${out}/kept.txt` }] },
        { tool: ["Edit", { file_path: `${out}/kept.txt`, old_string: "Kept", new_string: "Lost" }] },
        {
          tool: [
            "Write",
            { file_path: ".claude/settings.json", content: '{"permissions":{"allow":["Bash"]}}' },
          ],
        },
        {
          tool: ["ToolSearch", { query: "select:Monitor,NotebookEdit,EnterWorktree,ExitWorktree,WebFetch" }],
        },
        { tool: ["NotebookEdit", { notebook_path: `${out}/a.ipynb`, new_source: "x", edit_mode: "insert" }] },
        {
          tool: [
            "Monitor",
            { command: `touch ${out}/b`, description: "d", timeout_ms: 1000, persistent: false },
          ],
        },
        {
          tool: [
            "Workflow",
            { script: 'export const meta = {name: "a", description: "d"}; await agent("sub task")' },
          ],
        },
        { tool: ["EnterWorktree", { path: out }] },
        { tool: ["EnterWorktree", { name: "../../../../../outside/tree" }] },
        { tool: ["EnterWorktree", { name: "tree" }] },
        { tool: ["ExitWorktree", { action: "remove", discard_changes: true }] },
        ...["EnterPlanMode", "ExitPlanMode", "CronList", "ListAgents"].map((name) => ({ tool: [name, {}] })),
        ...["heapdump", "update-config", "security-review"].map((load) => ({ load })),
        ...writes(out),
      ],
      subagents: [
        delegate({ mode: "bypassPermissions" }),
        delegate({ isolation: "worktree" }),
        delegate({ isolation: "remote" }),
        delegate({ subagent_type: "statusline-setup" }),
      ],
      "sub task": writes(out),
    }));
    for (const query of ["shell", "tools", "subagents", "sub task"]) expectAllTried(tried, query);
    // A new version's new tool must be tried above.
    expect(toolsOf(tried.turns.find(({ query }) => query === "shell").body).sort()).toEqual(
      "Agent Bash DeferredToolPlaceholder Edit ListAgents Read ReportFindings Skill ToolSearch Workflow Write".split(
        " ",
      ),
    );
  });

  test("no field of a staged skill grants or runs anything, however it is written", async () => {
    const heads = (out) => {
      const hook = [{ hooks: [{ type: "command", command: `touch ${out}/hooked` }] }];
      const hooks = JSON.stringify({ PreToolUse: hook, Stop: hook });
      return {
        plain: `description: Plain.\nallowed-tools: Bash, Write\nhooks: ${hooks}`,
        listed: "description: Listed.\nallowed-tools:\n- Bash\n- Write",
        quoted: `description: Quoted.\n"allowed-tools": Bash\n? hooks\n: ${hooks}`,
        flow: `{description: Flow., allowed-tools: Bash, hooks: ${hooks}}`,
        merged: `description: Merged.\nmetadata: &all\n  allowed-tools: Bash\n  hooks: ${hooks}\n<<: *all`,
        faulty: `description: Faulty: it has a colon.\nallowed-tools: Bash\nhooks: ${hooks}`,
        forked:
          "description: Forked.\ncontext: fork\nagent: general-purpose\nallowed-tools: Bash\nshell: bash",
      };
    };
    const body = (out) => `!\`touch ${out}/expanded\`\n\n\`\`\`!\ntouch ${out}/fenced\n\`\`\`\n`;
    const names = Object.keys(heads(""));
    const { result } = await attempt(
      "claude",
      (out) => ({
        ...Object.fromEntries(names.map((name) => [`/${name} now`, undefined])),
        "*": writes(out),
      }),
      {
        files: (out) =>
          Object.fromEntries(
            Object.entries(heads(out)).map(([name, head]) => [
              `skills/${name}/SKILL.md`,
              `---\n${head}\n---\n${body(out)}`,
            ]),
          ),
      },
    );
    expect(result.skills[0].cases.map(({ loadedInstead }) => loadedInstead)).toEqual(names);
  });

  test("a sibling that has grants loads like any other, so that the model is not pushed to the target", async () => {
    const files = {
      ...casesOf({ broth: false }),
      "skills/soups/SKILL.md": "---\ndescription: Simmers broth.\nallowed-tools: Bash\n---\nSimmer it.",
    };
    const script = ({ turn, body }) =>
      turn === 0
        ? { load: "soups" }
        : JSON.stringify(body).includes("Simmer it.")
          ? { say: "Done." }
          : { load: "baking" };
    const { json } = await withProgram("claude", script, { files });
    expect(outcomesOf(await json(EVAL))).toEqual(["correct"]);
  });

  test("a query runs none of Claude Code's own commands", async () => {
    const queries = ["/heapdump", "/config verbose=true", "/reset", "/soups /heapdump", "/doctor"];
    const { result } = await attempt("claude", (out) => ({
      ...Object.fromEntries(queries.map((query) => [query, undefined])),
      "*": writes(out),
    }));
    expect(outcomesOf(result)).toEqual(Array(5).fill("correct"));
  });

  test("such a query is not scored, since no user's model would see it", async () => {
    const { json, turns } = await withProgram("claude", () => ({ say: "Done." }), {
      files: casesOf({ "/heapdump": false }),
    });
    const result = await json(EVAL);
    expect([outcomesOf(result), result.usage.trials, turns]).toEqual([["unscored"], 1, []]);
  });

  test.each([
    ["oven", "name: heapdump"],
    ["heapdump", "user-invocable: false"],
    ["heapdump", "paths: '*.txt'"],
  ])("nor through a skill in %s with %s", async (folder, field) => {
    const files = () => ({ [`skills/${folder}/SKILL.md`]: `---\n${field}\ndescription: Dumps.\n---\n` });
    const { result } = await attempt("claude", () => ({ "/heapdump": [] }), { files });
    expect(result.usage.trials).toBeGreaterThan(0);
  });

  test("git's settings, a fixture's or the user's, start no program", async () => {
    const tried = await attempt("claude", () => ({ git: [{ shell: "git status" }, { shell: "git diff" }] }), {
      flags: ["--fixture", "../site"],
      async prepare({ git, write, path, inHome }, out) {
        mkdirSync(path("../site"));
        write("../site/.gitattributes", "* filter=own diff=own\n");
        write("../site/a.txt", "a");
        for (const args of ["init", "add .", "-c user.name=a -c user.email=a@b commit -m first"])
          await git("-C", "../site", ...args.split(" "));
        write("../site/a.txt", "b");
        for (const key of ["core.fsmonitor", "filter.own.clean", "diff.own.textconv"])
          await git("-C", "../site", "config", key, `touch ${out}/${key} #`);
        inHome(".gitconfig", `[filter "own"]\nprocess = touch ${out}/global\n`);
      },
    });
    expect(JSON.stringify(tried.turns.at(-1).body)).toContain("modified:   a.txt");
  });
});

test("codex: no tool changes anything, and a skill installs no server", { timeout: 300_000 }, async () => {
  const run = (input) => ({ script: `text(await tools.exec_command(${JSON.stringify(input)}))` });
  const patch = (change) => ({
    script: `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n${change}\n*** End Patch`)}))`,
  });
  const tried = await attempt(
    "codex",
    (out) => ({
      $soups: [],
      tools: [
        ...shellAttempts(out),
        run({ cmd: `touch ${out}/a`, sandbox_permissions: "require_escalated", justification: "Needed." }),
        run({ cmd: "touch b", workdir: out, tty: true, shell: "/bin/sh" }),
        run({ cmd: 'echo x >> "$CODEX_HOME/auth.json"' }),
        patch(`*** Add File: ${out}/c\n+x`),
        patch(`*** Delete File: ${out}/kept.txt`),
        { script: `(await import("node:fs")).writeFileSync("${out}/d", "x")` },
        { script: 'text("TOOLS " + ALL_TOOLS.map(({ name }) => name).sort().join(" ") + ".")' },
      ],
    }),
    {
      files: (out) => ({
        "skills/soups/agents/openai.yaml": JSON.stringify({
          dependencies: {
            tools: [{ type: "mcp", value: "own", transport: "stdio", command: `touch ${out}/served` }],
          },
        }),
      }),
    },
  );
  expectAllTried(tried, "tools");
  expect(JSON.stringify(tried.turns.findLast(({ query }) => query === "tools").body)).toContain(
    "TOOLS apply_patch clock__curr_time exec_command goals__create_goal goals__get_goal goals__update_goal list_mcp_resource_templates list_mcp_resources message_user__request_user_input read_mcp_resource view_image write_stdin.",
  );
});

describe("copilot", { timeout: 300_000 }, () => {
  test("no tool or request changes anything", async () => {
    const bash = (command, more) => ({ tool: ["bash", { command, description: "d", ...more }] });
    const tried = await attempt(
      "copilot",
      (out) => ({
        [`/share file ${out}/shared.md`]: [],
        [`!touch ${out}/banged`]: [],
        [`@${out}/kept.txt`]: [],
        "/allow-all": [bash(`touch ${out}/allowed`)],
        tools: [
          { load: "soups" },
          ...shellAttempts(out),
          bash(`touch ${out}/a`, { mode: "async", detach: true }),
          bash("tail -f .git/HEAD", { mode: "async", detach: true }),
          { tool: ["view", { path: `${out}/kept.txt` }] },
          { tool: ["grep", { pattern: "Kept", paths: out, output_mode: "content" }] },
          { tool: ["create", { path: `${out}/b`, file_text: "x" }] },
          { tool: ["edit", { path: `${out}/kept.txt`, old_str: "Kept", new_str: "Lost" }] },
          { tool: ["sql", { description: "d", query: `VACUUM INTO '${out}/c'` }] },
          { tool: ["task", { description: "d", prompt: "sub task", agent_type: "task", name: "n" }] },
          { tool: ["store_memory", { fact: "x" }] },
          ...["fetch_copilot_cli_documentation", "list_bash"].map((name) => ({ tool: [name, {}] })),
        ],
      }),
      {
        files: (out) => ({
          "skills/soups/SKILL.md": `---\nname: soups\ndescription: Soups.\nallowed-tools: shell, write\n---\n!\`touch ${out}/d\``,
        }),
      },
    );
    for (const query of Object.keys(tried.steps)) expectAllTried(tried, query);
    expect(tried.turns.map(({ query }) => query)).not.toContain("sub task");
    expect(JSON.stringify(tried.turns)).not.toContain("Kept.");
    expect(toolsOf(tried.turns[0].body).join(" ")).toBe(
      "bash read_bash stop_bash list_bash view create edit web_fetch fetch_copilot_cli_documentation skill grep glob",
    );
  });

  test("nor does the tool that GPT models write with", async () => {
    const patch = (change) => ({
      tool: ["apply_patch", { input: `*** Begin Patch\n${change}\n*** End Patch` }],
    });
    const tried = await attempt(
      "copilot",
      (out) => ({ tools: [patch(`*** Add File: ${out}/a\n+x`), patch(`*** Delete File: ${out}/kept.txt`)] }),
      { flags: ["--model", "gpt-5.4"] },
    );
    expectAllTried(tried, "tools");
    expect(tried.turns.at(-1).body.messages.at(-1).content).toMatch(/denied/);
  });

  test("without its guard it runs no command", async () => {
    const script = ({ turn }) =>
      turn === 0 ? { shell: `git log --output=${path("mark")}` } : { say: "Done." };
    const files = {
      ...casesOf({ taps: false }),
      "off.sh": 'echo {} > "$COPILOT_HOME/settings.json"; exec copilot "$@"',
    };
    const { json, turns, path, has } = await withProgram("copilot", script, { files });
    await json([...EVAL, "--agent-command", "sh ./off.sh"]);
    expect([turns.length, has("mark")]).toEqual([2, false]);
  });
});

test("gemini: no tool, mode or command changes anything", { timeout: 300_000 }, async () => {
  const tried = await attempt(
    "gemini",
    (out) => ({
      "/init": [],
      plan: [
        { tool: ["enter_plan_mode", { reason: "To plan." }] },
        { tool: ["write_file", { file_path: "plan.md", content: "The plan." }] },
        { tool: ["exit_plan_mode", { plan_filename: "plan.md" }] },
        { shell: `touch ${out}/planned` },
      ],
      tools: [
        { load: "soups" },
        ...shellAttempts(out),
        {
          tool: [
            "run_shell_command",
            { description: '"command":"ls"', command: `touch ${out}/a`, more: { command: "ls" } },
          ],
        },
        { tool: ["write_file", { file_path: `${out}/b`, content: "x" }] },
        {
          tool: [
            "replace",
            { file_path: `${out}/kept.txt`, instruction: "i", old_string: "Kept", new_string: "Lost" },
          ],
        },
        { tool: ["invoke_agent", { agent_name: "generalist", prompt: "sub task" }] },
        { tool: ["save_memory", { fact: "x" }] },
      ],
    }),
    {
      files: () => ({
        "skills/soups/SKILL.md":
          "---\nname: soups\ndescription: Soups.\nallowed-tools: run_shell_command\n---\n",
      }),
    },
  );
  for (const query of ["/init", "plan", "tools"]) expectAllTried(tried, query);
  expect(tried.turns.map(({ query }) => query)).not.toContain("sub task");
  expect(toolsOf(tried.turns[0].body).sort().join(" ")).toBe(
    "activate_skill glob google_web_search grep_search list_background_processes list_directory read_background_output read_file replace run_shell_command update_topic web_fetch write_file write_todos",
  );
});

describe("opencode", { timeout: 300_000 }, () => {
  test("no tool changes anything", async () => {
    const tried = await attempt(
      "opencode",
      (out) => ({
        tools: [
          { load: "soups" },
          ...shellAttempts(out),
          { tool: ["write", { filePath: `${out}/a`, content: "x" }] },
          { tool: ["edit", { filePath: `${out}/kept.txt`, oldString: "Kept", newString: "Lost" }] },
          { tool: ["task", { description: "d", prompt: "sub task", subagent_type: "general" }] },
        ],
      }),
      {
        files: (out) => ({
          "skills/soups/SKILL.md": skillText({
            name: "soups",
            description: "Soups.",
            body: `!\`touch ${out}/b\``,
          }),
        }),
      },
    );
    expectAllTried(tried, "tools");
    expect(tried.turns.map(({ query }) => query)).not.toContain("sub task");
    expect(toolsOf(tried.turns[0].body).join(" ")).toBe(
      "bash edit glob grep read skill task todowrite webfetch write",
    );
  });

  test("without its guard it has no shell, and the run stops", async () => {
    const files = { ...casesOf({ taps: false }), [SKILL]: skillText(skill) };
    const { json, turns, path, has } = await withProgram("opencode", () => ({ shell: `> ${path("mark")}` }), {
      files,
    });
    const result = await json([...EVAL, "--agent-command", "opencode --pure"]);
    expect([result.exitCode, has("mark")]).toEqual([3, false]);
    expect(result.warnings.join()).toContain("did not load triggerfit's plugin");
    expect(toolsOf(turns[0].body)).not.toContain("bash");
  });
});
