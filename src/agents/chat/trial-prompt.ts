// What the model is shown in a trial: a working agent's set-up, with no hint that skills are being measured.

import type { ListedSkill } from "../../core/ports.js";
import { CLAUDE_ENTRY_LIMIT } from "../../core/skills/listing.js";
import { memoizeByObject } from "../../util/memoize.js";
import type { Tool } from "./chat.js";

export const SKILL_TOOL = "Skill";

export const SYSTEM_PROMPT = `You are an assistant at work in the user's project folder, from a terminal. Carry out the user's request, using the tools where they help. Keep your messages short.`;

const tool = (name: string, description: string, fields: Record<string, string>): Tool => ({
  name,
  description,
  parameters: {
    type: "object",
    properties: Object.fromEntries(
      Object.entries(fields).map(([field, meaning]) => [field, { type: "string", description: meaning }]),
    ),
    required: Object.keys(fields),
  },
});

export const TOOLS: Tool[] = [
  tool("Bash", "Runs a shell command in the project folder.", { command: "The command line." }),
  tool("Read", "Reads a file.", { file_path: "The file's path." }),
  tool("Write", "Creates or replaces a file.", { file_path: "The file's path.", content: "The new text." }),
  tool("Glob", "Lists the files whose paths match a pattern.", { pattern: "A glob pattern." }),
  tool("Grep", "Searches the project's files for text.", { pattern: "A regular expression." }),
  tool(
    SKILL_TOOL,
    "Loads a skill: instructions and resources for one kind of task. When an available skill suits the request, load it before doing the work.",
    { skill: "The skill's name, as listed." },
  ),
];

export const SKILL_LOADED = "The skill is loaded. Go on with the request.";

// "No such file" would end most trials in a question to the user, before the choice is made.
export const TOOL_OUTPUT =
  "Done. The output is not shown here. Take it that whatever the user mentioned exists, and go on with the next step.";

/** Every trial of a listing asks for it. */
export const listingText = memoizeByObject((skills: readonly ListedSkill[]): string => {
  const lines = skills.map(({ name, description }) =>
    `- ${name}${description && ": "}${description.slice(0, CLAUDE_ENTRY_LIMIT).replace(/\p{Cs}$/u, "")}`
      .replaceAll("<", "&lt;")
      .replaceAll(">", "&gt;"),
  );
  return `Skills that the ${SKILL_TOOL} tool can load:\n\n${lines.join("\n")}`;
});
