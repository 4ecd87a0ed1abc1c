// A behavior case. All three file formats are read into this one form.
import { z } from "zod";
import type { SkillFile } from "../../files/skill-file.js";
import { onlyKeys, regex, text, words } from "../schema-parts.js";

/** These reach only the trial's own folder, so the user need not grant them. */
export const WRITING_TOOLS = ["Write", "Edit"];
/**
 * For formats that cannot set these.
 * Real tasks need more than the ten turns that `claude plugin eval` allows.
 */
export const USUAL_EXECUTION = {
  max_turns: 30,
  allowed_tools: ["Read", "Glob", "Grep", "Skill", ...WRITING_TOOLS],
};

const common = {
  name: words.optional(),
  weight: z.number().positive().default(1),
  arm: z.enum(["with-only", "both"]).optional(),
};
const TARGETS = ["last_message", "trace", "files", "mock_calls"] as const;
const target = z
  .union([z.enum(TARGETS), z.object({ source: z.literal("file"), path: text })], {
    error: `expected ${TARGETS.join(", ")} or {source: file, path: PATH}`,
  })
  .optional();
const toolCall = z.preprocess(
  (given) => (typeof given === "string" ? { tool: given } : given),
  onlyKeys({ tool: text, input_match: regex.optional() }),
);
const graderOf = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  onlyKeys({ type: z.literal(type), ...common, ...shape });

/** A grader of `claude plugin eval`. We validate it early, since that tool does so only when the trial starts. */
export const grader = z.discriminatedUnion(
  "type",
  [
    graderOf("regex", {
      pattern: regex,
      flags: z
        .string()
        .regex(/^[dgimsuvy]*$/)
        .optional(),
      match: z
        .string()
        .regex(/^(?:contains|not_contains|count:\d+)$/, {
          error: "expected contains, not_contains or count:N",
        })
        .default("contains"),
      target,
    }),
    graderOf("tool_used", { ...toolCall.out.shape, min: z.int().optional(), max: z.int().optional() }),
    graderOf("tool_order", { before: toolCall, after: toolCall }),
    graderOf("file_exists", { path: text, exists: z.boolean().default(true) }),
    graderOf("llm", { criteria: text, focus: target }),
    graderOf("baseline", { baseline_file: text, criteria: text.optional() }),
  ],
  { error: "expected regex, tool_used, tool_order, file_exists, llm or baseline" },
);

export type Grader = z.output<typeof grader>;

export interface Check {
  name: string;
  grader: Grader;
}

export interface Task {
  name: string;
  /** `path` is the case's file or folder. `file` is the same path relative to --dir. */
  path: string;
  file: string;
  /** One skill, or those of a whole plugin. */
  skills: [SkillFile, ...SkillFile[]];
  prompt: string;
  /** Whether the prompt invokes the skill by name, so that the model need not choose it. */
  loadsSkill: boolean;
  /** As in a case.yaml. */
  execution: { allowed_tools: string[]; timeout_seconds?: number | undefined; [key: string]: unknown };
  context: { scaffold_script?: string | undefined; [key: string]: unknown };
  /** The files that the workspace starts with, and their paths in it. */
  inputs: { from: string; to: string }[];
  checks: Check[];
  /** Why it cannot be run as it is written. */
  unusable?: string | undefined;
}

export function toolsIn(one: Grader): string[] {
  if (one.type === "tool_order") return [one.before.tool, one.after.tool];
  return one.type === "tool_used" ? [one.tool] : [];
}

/** The criteria repeat the prompt, because the judge is shown only the agent's output. */
export function judged(demand: string, prompt: string, focus: z.output<typeof target>, weight = 1): Grader {
  return {
    type: "llm",
    weight,
    focus,
    criteria: `${demand}\n\nFor context, the agent was asked:\n${prompt}`,
  };
}
