// Reads the conversations that Claude Code has saved.
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import type { ConversationEvent } from "../../core/cases/conversation.js";
import {
  ASIDE,
  lenient,
  loadByName,
  loadByRead,
  loadsByCommand,
  optionalText,
  slashPrompt,
  withoutImages,
} from "../conversations/events.js";
import type { ConversationFormat, Row, RowReader } from "../conversations/format.js";

/** Types of rows that say nothing about requests or loads. */
const IGNORED_ROWS = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-resumed api-request-route
  api-request-shape artifact-autoreact-ledger artifact-comment-monitor atis-latch attribution-snapshot bridge-session
  call-started content-replacement continued-in cost-state custom-title declined-call ended-by-model
  file-history-delta file-history-snapshot fork-context-ref frame-link history-suppression isolation-latch last-prompt
  memory-mode mode permission-mode pr-link progress queue-operation relocated repl-mode summary system tag
  task-summary tools-used worktree-state`.split(/\s+/),
);

/** What Claude Code or an editor puts around a prompt. One that is never closed runs to the end. */
const CONTEXT =
  /<(system-reminder|ide_[a-z_]{1,30}|[a-z-]{1,30}-hook)(?: [^<>]{0,200})?>.*?(?:<\/\1(?: [^<>]{0,200})?>|$)/gs;
const PASTE_TAG = /\n{0,2}<\/?pasted_content(?: [^<>]{0,200})?>/g;
/** These come as the user's rows, and older versions mark them in no other way. */
const NOT_TYPED =
  /^(?:<(?:bash-|local-command-|task-notification|teammate-message|user-memory-input)|\[Request interrupted|This session is being continued from)/;
/** It comes before each command that asks no model, such as /model. */
const LOCAL_COMMAND_NOTE = /^(?:<local-command-caveat>|Caveat: )/;
const STACKED_CALLS = /^(?:\/\S+\s+)*\/\S+/;

const block = z.object({
  type: optionalText,
  text: optionalText,
  name: optionalText,
  input: lenient(z.object({ skill: optionalText, command: optionalText, file_path: optionalText })),
});
const content = lenient(z.union([z.string().transform((text) => [block.parse({ text })]), z.array(block)]));
const origin = lenient(z.object({ kind: optionalText }));
const message = z.object({ content });
const queued = z.object({
  type: z.literal("queued_command"),
  prompt: content,
  commandMode: optionalText,
  isMeta: z.unknown().optional(),
  origin,
});

type Block = z.infer<typeof block>;

export const claudeConversations: ConversationFormat = {
  folders: (home, env) => [resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "projects")],
  transcriptPath: /^[^/]+\/[^/]+\.jsonl$/,
  depth: 1,
  headerOf(row) {
    const cwd = optionalText.parse(row.cwd);
    const isMessage = (row.type === "user" || row.type === "assistant") && "message" in row;
    return isMessage || (cwd && "parentUuid" in row) ? { cwd, isSubagent: false } : null;
  },
  // Several paths share one such name, so it decides only where no row does.
  isFiledUnder: (path, roots) =>
    roots.some((root) => root.replace(/[^a-z\d]/gi, "-") === basename(dirname(path))),
  promptLine: /"role":"user","content":(?:"|\[\{"type":"(?:text|image|document)")/,
  createReader,
};

function createReader(): RowReader {
  let isLocalCommand = false;

  const userEvents = (row: Row): ConversationEvent[] => {
    const blocks = message.safeParse(row.message).data?.content ?? [];
    if (blocks.some(({ type }) => type === "tool_result")) return [];
    const text = typedText(blocks);
    const isLocal = isLocalCommand;
    isLocalCommand = Boolean(row.isMeta) && LOCAL_COMMAND_NOTE.test(text);
    // The first row of "/a /b request" names both skills.
    if (row.isMeta || row.isCompactSummary || row.stackedExpansion) return [];
    if (!isHuman(origin.parse(row.origin)) || NOT_TYPED.test(text)) return [ASIDE];
    if (!text.startsWith("<command-")) return text || blocks.some(isImage) ? [slashPrompt(text)] : [];

    const name = /<command-name>\/([^<]*)</.exec(text)?.[1];
    // Older versions repeat the model's own call in such a row, with no slash.
    if (name === undefined) return [];
    if (isLocal) return [name === "clear" ? slashPrompt("") : ASIDE];
    const [stack = name] =
      STACKED_CALLS.exec(optionalText.parse(row.stackedOriginalInput)?.slice(0, 500) ?? "") ?? [];
    const args = /<command-args>(.*)/s.exec(text)?.[1]?.split("</command-args>")[0] ?? "";
    return [{ type: "prompt", text: args, calls: stack.split(/\s+/).map((one) => ({ name: one })) }];
  };

  return {
    read(row) {
      if (row.isSidechain) return [];
      if (row.type === "user") return userEvents(row);
      if (row.type === "assistant")
        return (message.safeParse(row.message).data?.content ?? []).flatMap(loadsIn);
      if (row.type === "attachment") return queuedEvents(row.attachment);
      return IGNORED_ROWS.has(row.type as string) ? [] : null;
    },
    flush: () => [],
  };
}

/** A prompt that was typed while the model worked, and given to it within that turn. */
function queuedEvents(attachment: unknown): ConversationEvent[] {
  const { data } = queued.safeParse(attachment);
  if (!data || data.isMeta || !isHuman(data.origin) || (data.commandMode ?? "prompt") !== "prompt") return [];
  const text = typedText(data.prompt ?? []);
  return NOT_TYPED.test(text) ? [] : [slashPrompt(text)];
}

/** Rows of `claude -p` and of older versions have no origin. */
function isHuman(from: z.infer<typeof origin>): boolean {
  return (from?.kind ?? "human") === "human";
}

function isImage({ type }: Block): boolean {
  return type === "image";
}

function typedText(blocks: readonly Block[]): string {
  const texts = blocks.map(({ text = "" }) => text.replace(CONTEXT, "").replace(PASTE_TAG, ""));
  return withoutImages(texts.filter(Boolean).join("\n")).trim();
}

function loadsIn({ type, name, input }: Block): ConversationEvent[] {
  if (type !== "tool_use") return [];
  // Older versions name the skill in `command`.
  if (name === "Skill") return loadByName(input?.skill ?? input?.command);
  if (name === "Read") return loadByRead(input?.file_path);
  return name === "Bash" || name === "PowerShell" ? loadsByCommand(input?.command) : [];
}
