import type { ConversationProgram } from "../../core/cases/imported.js";
import { claudeConversations } from "../claude/conversations.js";
import { codexConversations } from "../codex/conversations.js";
import { geminiConversations } from "../gemini/conversations.js";
import type { ConversationFormat } from "./format.js";

export const CONVERSATION_FORMATS: Record<ConversationProgram, ConversationFormat> = {
  claude: claudeConversations,
  codex: codexConversations,
  gemini: geminiConversations,
};
