// Writes transcripts in the shapes that the pinned programs do, without starting them. The benchmarks use it too.

let ids = 0;
const nextId = () => `id-${ids++}`;

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

const claudeRow = (type, content, more) => ({
  isSidechain: false,
  type,
  message: { role: type, content },
  ...more,
});
const codexItem = (item) => ({ type: "event_msg", payload: { type: "item_completed", item } });
const codexPrompt = (text, ...more) =>
  codexItem({ type: "UserMessage", content: [{ type: "text", text }, ...more] });
const codexCommand = (line, more) =>
  codexItem({ type: "CommandExecution", command: ["/bin/bash", "-lc", line], ...more });
const geminiCall = (name, args, id = nextId()) => ({
  id: nextId(),
  type: "gemini",
  content: "",
  toolCalls: [{ id, name, args, status: "success" }],
});

/**
 * For each program, the rows of: the start of a conversation, a `prompt`, the user's `call` of a skill,
 * the model's `load` of one, its `shell` command, and a tool's `output`. `path` is within the home folder.
 */
export const ROWS = {
  claude: {
    path: (cwd, id) => `.claude/projects/${cwd.replace(/[^a-z\d]/gi, "-")}/${id}.jsonl`,
    start: (cwd) => [
      { type: "mode", mode: "normal" },
      { parentUuid: null, type: "attachment", attachment: { type: "date" }, cwd },
    ],
    prompt: (text) => [claudeRow("user", text, { origin: { kind: "human" } })],
    call: (name, text = "") => [
      claudeRow(
        "user",
        `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>${text && `\n<command-args>${text}</command-args>`}`,
        { origin: { kind: "human" } },
      ),
      claudeRow("user", [{ type: "text", text: "The skill's body." }], { isMeta: true }),
    ],
    load: (skill) => [claudeRow("assistant", [{ type: "tool_use", name: "Skill", input: { skill } }])],
    shell: (command) => [claudeRow("assistant", [{ type: "tool_use", name: "Bash", input: { command } }])],
    output: (content) => [claudeRow("user", [{ tool_use_id: nextId(), type: "tool_result", content }])],
  },
  codex: {
    path: (_, id) => `.codex/sessions/2027/01/02/rollout-${id}.jsonl`,
    start: (cwd) => [{ type: "session_meta", payload: { cwd, source: "cli" } }],
    prompt: (text) => [codexPrompt(text)],
    call: (name, text = "") => [codexPrompt(`$${name} ${text}`.trim(), { type: "skill", name })],
    load: (skill) => [codexCommand(`cat .agents/skills/${skill}/SKILL.md`)],
    shell: (command) => [codexCommand(command)],
    output: (output) => [{ type: "response_item", payload: { type: "custom_tool_call_output", output } }],
  },
  gemini: {
    path: (cwd, id) => `${geminiFolder(cwd)}/chats/session-${id}.jsonl`,
    start: () => [
      { sessionId: nextId(), projectHash: "0", kind: "main" },
      { id: nextId(), type: "user", content: [{ text: "<session_context>\nA folder.\n</session_context>" }] },
    ],
    prompt: (text) => [{ id: nextId(), type: "user", content: [{ text }] }],
    call: (name, text = "") => [
      geminiCall("activate_skill", { name }, `activate_skill-${ids}-a1`),
      {
        id: nextId(),
        type: "user",
        content: [{ text: text || `Load ${name}` }],
        displayContent: [{ text: `/${name} ${text}`.trim() }],
      },
    ],
    load: (name) => [geminiCall("activate_skill", { name })],
    shell: (command) => [geminiCall("run_shell_command", { command })],
    output: (output) => [
      { id: nextId(), type: "user", content: [{ functionResponse: { response: { output } } }] },
    ],
  },
};

function geminiFolder(cwd) {
  return `.gemini/tmp/${Buffer.from(cwd).toString("base64url").slice(-100)}`;
}

/**
 * The files of one conversation that was started in `cwd`, by their paths within the home folder.
 * A step is a prompt, `{call, text?}`, `{load}`, `{shell}`, `{output}`, `{row}`, or `{line}` for a line as it is.
 */
export function transcriptFiles(program, cwd, steps, id = nextId()) {
  const rows = ROWS[program];
  const linesOf = (step) => {
    if (typeof step === "string") return jsonLines(rows.prompt(step));
    if ("line" in step) return `${step.line}\n`;
    if ("row" in step) return jsonLines([step.row]);
    const kind = ["call", "load", "shell", "output"].find((name) => name in step);
    return jsonLines(rows[kind](step[kind], step.text));
  };
  return {
    [rows.path(cwd, id)]: jsonLines(rows.start(cwd)) + steps.map(linesOf).join(""),
    ...(program === "gemini" && { [`${geminiFolder(cwd)}/.project_root`]: cwd }),
  };
}

/** Saves a conversation in the home folder of a test's project, and gives the transcript's path. */
export function writeTranscript(place, program, steps, { cwd = place.dir, id } = {}) {
  const files = Object.entries(transcriptFiles(program, cwd, steps, id));
  for (const [name, text] of files) place.write(`../home/${name}`, text);
  return place.path(`../home/${files[0][0]}`);
}
