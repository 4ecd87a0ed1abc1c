// What `cases import` finds in past conversations. The command line reads this file, so it imports nothing.

export const CONVERSATION_PROGRAMS = ["claude", "codex", "gemini"] as const;
export type ConversationProgram = (typeof CONVERSATION_PROGRAMS)[number];

/** A request from a past conversation, which could become a case. */
export interface ImportCandidate {
  /** Masked and trimmed. */
  query: string;
  /** The project's own name for it. Null only when `seen` is "none". */
  skill: string | null;
  /** The user called the skill, the model loaded it, or none of the project's skills loaded. */
  seen: "invoked" | "loaded" | "none";
  /** Only the user's own call proposes a label. What the model loaded may not be what was wanted. */
  shouldTrigger: true | null;
  from: ConversationProgram;
}

/** One of the project's skills, with the names that a conversation may know it by. */
export interface ImportSkill {
  name: string;
  description: string;
  /** The base name. */
  folder: string;
  plugin: string | null;
  isManualOnly: boolean;
}
