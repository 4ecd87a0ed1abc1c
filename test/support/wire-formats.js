// The four model APIs that the agents' programs speak, as far as a scripted model needs them.
// Each reads a request into a turn, and writes a step ({say}, {load} or {shell}) as a stream of events.

const USAGE = { input: 1000, output: 100 };
let calls = 0;

const texts = (value) =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap((inner) => texts(inner));
const matches = (body, pattern) =>
  [...texts(body).join("\n").matchAll(pattern)].map(({ groups }) => ({ description: "", ...groups }));
const XML_ENTRY = /<name>(?<name>[^<]*)<\/name>\s*<description>(?<description>.*?)<\/description>/gs;

const messages = {
  path: /\/messages(\?|$)/,
  read: (body) => ({
    query: texts(body.messages[0].content).findLast((text) => !/^(text|ephemeral|\d+[mh])$/.test(text)),
    skills: matches(body.messages, /^- (?<name>\S+?)(?: \(.*?\))?: (?<description>.*)$/gm),
    turn: body.messages.filter(({ role }) => role === "assistant").length,
  }),
  write({ say, load, shell, tool, stop, model }, body) {
    const [name, input] =
      tool ?? (load ? ["Skill", { skill: load }] : shell ? ["Bash", { command: shell }] : []);
    const block = name
      ? [
          { type: "tool_use", id: `toolu_${calls++}`, name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : say && [
          { type: "text", text: "" },
          { type: "text_delta", text: say },
        ];
    const usage = { input_tokens: USAGE.input, output_tokens: 1 };
    const message = { id: `msg_${calls++}`, type: "message", role: "assistant", content: [], usage };
    return [
      { type: "message_start", message: { ...message, model: model ?? body.model } },
      ...(block
        ? [
            { type: "content_block_start", index: 0, content_block: block[0] },
            { type: "content_block_delta", index: 0, delta: block[1] },
            { type: "content_block_stop", index: 0 },
          ]
        : []),
      {
        type: "message_delta",
        delta: { stop_reason: stop ?? (name ? "tool_use" : "end_turn") },
        usage: { output_tokens: USAGE.output },
      },
      { type: "message_stop" },
    ];
  },
};

const responses = {
  path: /\/responses$/,
  read: (body) => ({
    query: body.input.findLast(({ role }) => role === "user").content.at(-1).text,
    skills: matches(body.input, /^- (?<name>\S+): (?<description>.*?) ?\(file: (?<path>.*)\)$/gm),
    turn: body.input.filter(({ type }) => /_call$/.test(type)).length,
  }),
  write({ say, load, shell, stop }, body) {
    // Its default model runs commands from a script.
    const commands = [load ? `cat .agents/skills/${load}/SKILL.md` : (shell ?? [])].flat();
    const input = commands
      .map((cmd) => `text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`)
      .join("\n");
    const item = input
      ? { type: "custom_tool_call", call_id: `call_${calls++}`, name: "exec", input }
      : say && { type: "message", role: "assistant", content: [{ type: "output_text", text: say }] };
    const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output, total_tokens: 1100 };
    const response = { id: `resp_${calls++}`, model: body.model };
    return [
      { type: "response.created", response },
      ...(item ? [{ type: "response.output_item.done", item }] : []),
      stop
        ? {
            type: "response.incomplete",
            response: { ...response, incomplete_details: { reason: "max_output_tokens" } },
          }
        : { type: "response.completed", response: { ...response, usage } },
    ];
  },
};

const generateContent = {
  path: /:streamGenerateContent/,
  read: (body) => ({
    query: body.contents[0].parts.at(-1).text,
    skills: matches(body.systemInstruction, XML_ENTRY),
    turn: body.contents.filter(({ role }) => role === "model").length,
  }),
  write({ say = "", load, shell, stop }) {
    const part = load
      ? { functionCall: { name: "activate_skill", args: { name: load } } }
      : shell
        ? { functionCall: { name: "run_shell_command", args: { command: shell } } }
        : { text: say };
    const usageMetadata = { promptTokenCount: USAGE.input, candidatesTokenCount: USAGE.output };
    const finishReason = stop ? "MAX_TOKENS" : "STOP";
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason }], usageMetadata }];
  },
};

const chatCompletions = {
  path: /\/chat\/completions$/,
  read: (body) => ({
    query: texts(body.messages.find(({ role }) => role === "user").content).at(-1),
    skills: matches(body.messages[0], XML_ENTRY),
    turn: body.messages.filter(({ role }) => role === "assistant").length,
  }),
  write({ say = "", load, shell, stop }, { model }) {
    const [name, input] = load
      ? ["skill", { name: load }]
      : shell
        ? ["bash", { command: shell, description: "d" }]
        : [];
    const call = {
      index: 0,
      id: `call_${calls++}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    };
    const delta = { role: "assistant", ...(name ? { tool_calls: [call] } : { content: say }) };
    const usage = { prompt_tokens: USAGE.input, completion_tokens: USAGE.output };
    const reason = stop ? "length" : name ? "tool_calls" : "stop";
    return [
      { id: "c", model, choices: [{ index: 0, delta }] },
      { id: "c", model, choices: [{ index: 0, delta: {}, finish_reason: reason }], usage },
    ];
  },
};

export const FORMATS = [messages, responses, generateContent, chatCompletions];
