// The four model APIs that the agents' programs speak, as far as a scripted model needs them.
// Each reads a request into a turn, and writes a step as a stream of events: those that open the reply,
// a function that makes one more event of text, and those that close it.

const USAGE = { input: 1000, output: 100 };
let calls = 0;

const texts = (value) =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap((inner) => texts(inner));
const matches = (body, pattern) =>
  [...texts(body).join("\n").matchAll(pattern)].map(({ groups }) => ({ description: "", ...groups }));
const offers = ({ tools = [] }, name) => tools.some((tool) => (tool.function ?? tool).name === name);
const jsonOf = (input, partial) => JSON.stringify(input).slice(0, partial ? -3 : undefined);
const XML_ENTRY = /<name>(?<name>[^<]*)<\/name>\s*<description>(?<description>.*?)<\/description>/gs;

const messages = {
  path: /\/messages(\?|$)/,
  read: (body) => ({
    query: texts(body.messages[0].content).findLast((text) => !/^(text|ephemeral|\d+[mh])$/.test(text)),
    skills: matches(body.messages, /^- (?<name>\S+?)(?: \(.*?\))?: (?<description>.*)$/gm),
    turn: body.messages.filter(({ role }) => role === "assistant").length,
  }),
  write({ think, say, load, shell, tool, partial, after, stop, model }, body) {
    const [name, input] =
      tool ?? (load ? ["Skill", { skill: load }] : shell ? ["Bash", { command: shell }] : []);
    const said = (text) => [
      { type: "text", text: "" },
      { type: "text_delta", text },
    ];
    const blocks = [
      think && [
        { type: "thinking", thinking: "", signature: "" },
        { type: "thinking_delta", thinking: think },
      ],
      say && said(say),
      name && [
        { type: "tool_use", id: `toolu_${calls++}`, name, input: {} },
        { type: "input_json_delta", partial_json: jsonOf(input, partial) },
      ],
      after && said(after),
    ].filter(Boolean);
    const events = blocks.flatMap(([block, delta], index) => [
      { type: "content_block_start", index, content_block: block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]);
    const usage = { input_tokens: USAGE.input, output_tokens: 1 };
    const message = { id: `msg_${calls++}`, type: "message", role: "assistant", content: [], usage };
    const isWhole = name && !partial && !after;
    return {
      opening: [
        { type: "message_start", message: { ...message, model: model ?? body.model } },
        ...(isWhole ? events : events.slice(0, -1)),
      ],
      more: (text) => ({ type: "content_block_delta", index: blocks.length - 1, delta: said(text)[1] }),
      closing: [
        ...(isWhole ? [] : events.slice(-1)),
        {
          type: "message_delta",
          delta: {
            stop_reason: stop ? (stop === "limit" ? "max_tokens" : stop) : name ? "tool_use" : "end_turn",
          },
          usage: { output_tokens: USAGE.output },
        },
        { type: "message_stop" },
      ],
    };
  },
  /** For a client that does not stream. */
  whole(events) {
    const content = [];
    for (const { type, index, content_block: block, delta = {} } of events) {
      if (type === "content_block_start") content.push({ ...block });
      if (delta.text) content[index].text += delta.text;
      if (delta.partial_json?.endsWith("}")) content[index].input = JSON.parse(delta.partial_json);
    }
    const [{ message }, { delta, usage }] = [events[0], events.at(-2)];
    return { ...message, ...delta, content, usage: { ...message.usage, ...usage } };
  },
};

const responses = {
  path: /\/responses$/,
  read: (body) => ({
    query: texts(body.input.findLast(({ role }) => role === "user").content).at(-1),
    skills: matches(body.input, /^- (?<name>\S+): (?<description>.*?) ?\(file: (?<path>.*)\)$/gm),
    turn: body.input.filter(({ type }) => /_call$/.test(type)).length,
  }),
  write({ think, say, load, shell, script, tool, partial, stop }, body) {
    // Codex's default model runs commands from a script. Our own agent offers the Skill tool.
    const commands = [load ? `cat .agents/skills/${load}/SKILL.md` : (shell ?? [])].flat();
    const input =
      script ??
      commands
        .map((cmd) => `text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`)
        .join("\n");
    const [name, given] = tool ?? (load && offers(body, "Skill") ? ["Skill", { skill: load }] : []);
    const call = name
      ? { type: "function_call", name, arguments: jsonOf(given, partial) }
      : input && { type: "custom_tool_call", name: "exec", input };
    const items = [
      think && { type: "reasoning", summary: [{ type: "summary_text", text: think }] },
      say && { type: "message", role: "assistant", content: [{ type: "output_text", text: say }] },
      call && { ...call, call_id: `call_${calls++}` },
    ]
      .filter(Boolean)
      .map((item) => ({ id: `item_${calls++}`, ...item }));
    const deltaOf = (index, delta) => {
      const kind = {
        reasoning: "reasoning_summary_text",
        message: "output_text",
        function_call: "function_call_arguments",
        custom_tool_call: "custom_tool_call_input",
      }[items[index].type];
      const place = { item_id: items[index].id, output_index: index, summary_index: 0 };
      return { type: `response.${kind}.delta`, ...place, delta };
    };
    const events = items.flatMap((item, index) => {
      const field = ["summary", "content", "arguments", "input"].find((key) => key in item);
      const empty = { ...item, [field]: item[field].slice(0, 0) };
      return [
        { type: "response.output_item.added", output_index: index, item: empty },
        deltaOf(index, item[field][0].text ?? item[field]),
        { type: "response.output_item.done", output_index: index, item },
      ];
    });
    const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output, total_tokens: 1100 };
    const response = { id: `resp_${calls++}`, model: body.model, output: items };
    const cut = { reason: stop === "limit" ? "max_output_tokens" : stop };
    const isWhole = call && !partial;
    return {
      opening: [
        { type: "response.created", response: { ...response, output: [] } },
        ...(isWhole ? events : events.slice(0, -1)),
      ],
      more: (text) => deltaOf(items.length - 1, text),
      closing: [
        ...(isWhole || partial ? [] : events.slice(-1)),
        stop
          ? {
              type: "response.incomplete",
              response: { ...response, status: "incomplete", incomplete_details: cut },
            }
          : { type: "response.completed", response: { ...response, status: "completed", usage } },
      ],
    };
  },
};

const generateContent = {
  path: /:streamGenerateContent/,
  read: (body) => ({
    query: body.contents[0].parts.at(-1).text,
    skills: matches(body.systemInstruction, XML_ENTRY),
    turn: body.contents.filter(({ role }) => role === "model").length,
  }),
  write({ think, say, load, shell, tool, stop }) {
    const [name, args] =
      tool ??
      (load ? ["activate_skill", { name: load }] : shell ? ["run_shell_command", { command: shell }] : []);
    const eventOf = (part, more) => ({
      candidates: [{ content: { role: "model", parts: [part] }, ...more }],
    });
    const parts = [
      think && { text: think, thought: true },
      say && { text: say },
      name && { functionCall: { name, args } },
    ];
    const usageMetadata = { promptTokenCount: USAGE.input, candidatesTokenCount: USAGE.output };
    const finishReason = stop === "limit" ? "MAX_TOKENS" : (stop ?? "STOP");
    return {
      opening: parts.filter(Boolean).map((part) => eventOf(part)),
      more: (text) => eventOf({ text }),
      closing: [{ ...eventOf({ text: "" }, { finishReason }), usageMetadata }],
    };
  },
};

const chatCompletions = {
  path: /\/chat\/completions$/,
  read: (body) => ({
    query: texts(body.messages.find(({ role }) => role === "user").content)
      .at(-1)
      // Copilot CLI puts the time first.
      .replace(/^<current_datetime>.*/, ""),
    skills: matches(body.messages[0], XML_ENTRY),
    turn: body.messages.filter(({ role }) => role === "assistant").length,
  }),
  write({ think, say, load, shell, tool, partial, after, stop, model }, body) {
    // The names of OpenCode and Copilot CLI, unless it is our own agent that asks.
    const [skill, bash] = offers(body, "Skill")
      ? [
          ["Skill", { skill: load }],
          ["Bash", { command: shell }],
        ]
      : [
          ["skill", offers(body, "view") ? { skill: load } : { name: load }],
          ["bash", { command: shell, description: "d" }],
        ];
    const [name, input] = tool ?? (load ? skill : shell ? bash : []);
    const call = { index: 0, id: `call_${calls++}`, type: "function", function: { name, arguments: "" } };
    const deltas = [
      { role: "assistant" },
      think && { reasoning_content: think },
      say && { content: say },
      name && { tool_calls: [call] },
      name && { tool_calls: [{ index: 0, function: { arguments: jsonOf(input, partial) } }] },
      after && { content: after },
    ];
    const eventOf = (delta, more) => ({
      id: "c",
      model: model ?? body.model,
      choices: [{ index: 0, delta, ...more }],
    });
    const usage = { prompt_tokens: USAGE.input, completion_tokens: USAGE.output };
    const reason = stop === "limit" ? "length" : (stop ?? (name ? "tool_calls" : "stop"));
    return {
      opening: deltas.filter(Boolean).map((delta) => eventOf(delta)),
      more: (content) => eventOf({ content }),
      closing: [{ ...eventOf({}, { finish_reason: reason }), usage }],
    };
  },
  whole(events) {
    const deltas = events.map(({ choices }) => choices[0].delta);
    const [call, more] = deltas.flatMap((delta) => delta.tool_calls ?? []);
    const message = {
      content: deltas.map(({ content = "" }) => content).join(""),
      tool_calls: call && [{ ...call, function: { ...call.function, ...more.function } }],
    };
    const last = events.at(-1);
    return { ...last, choices: [{ message, finish_reason: last.choices[0].finish_reason }] };
  },
};

export const FORMATS = [messages, responses, generateContent, chatCompletions];
