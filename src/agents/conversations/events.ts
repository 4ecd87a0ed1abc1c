// What the readers of the three programs' transcripts share.
import { z } from "zod";
import type { ConversationEvent } from "../../core/cases/conversation.js";
import { printedFiles } from "../shell/printed-files.js";

export const ASIDE: ConversationEvent = { type: "aside" };

/** A longer command line writes a file. */
const LONGEST_COMMAND = 10_000;
const IMAGE_PLACEHOLDER = /\[Image #\d+\] */g;
/** Not a path such as /tmp/notes. */
const SLASH_COMMAND = /^\/([\p{L}\p{N}_:.-]+)(?:\s|$)/u;

/** A field that may be missing or of another type, which must not lose the rest of its row. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const optionalText = lenient(z.string());

export function withoutImages(text: string): string {
  return text.replace(IMAGE_PLACEHOLDER, "");
}

/** For a program in which "/name" at the start calls a skill or a command. */
export function slashPrompt(typed: string): ConversationEvent & { type: "prompt" } {
  const text = typed.trim();
  const [call = "", name] = SLASH_COMMAND.exec(text) ?? [];
  return { type: "prompt", text: text.slice(call.length), calls: name ? [{ name }] : [] };
}

export function loadByName(name: string | undefined): ConversationEvent[] {
  return name ? [{ type: "load", skill: { name } }] : [];
}

export function loadByRead(path: string | undefined): ConversationEvent[] {
  return path && /SKILL\.md$/i.test(path) ? [{ type: "load", skill: { path } }] : [];
}

export function loadsByCommand(line: string | undefined, folder = "/"): ConversationEvent[] {
  if (!line || line.length > LONGEST_COMMAND || !/SKILL\.md/i.test(line)) return [];
  return printedFiles(line, folder).readings.flatMap(({ path }) => loadByRead(path));
}
