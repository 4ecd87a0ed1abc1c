import { z } from "zod";

const folderName = z.string().regex(/^(?!\.\.?$)[^/\\]+$/, "expected a folder's name");

/** A skill as it lies on disk. Beside the description, all of this can change how an agent lists it. */
export const skillSource = z.object({
  folder: folderName,
  /** The name of the Claude Code plugin that it belongs to. */
  plugin: z.string().nullable(),
  /** SKILL.md, and Codex's agents/openai.yaml. */
  text: z.string(),
  codexPolicy: z.string().nullable(),
  whenToUse: z.string().nullable(),
  /** The field with which the author keeps it out of Claude Code's list. */
  hiddenBy: z.enum(["disable-model-invocation", "paths"]).nullable(),
  /** With --installed on Claude Code, which lists the user's personal skills first. */
  isPersonal: z.literal(true).exactOptional(),
});

export type SkillSource = z.infer<typeof skillSource>;

/** Why Claude Code leaves the skill out of its list, if the author has asked for that. */
export function hiddenCause(source: SkillSource | undefined): string | null {
  if (!source?.hiddenBy) return null;
  const until = source.hiddenBy === "paths" ? " until a matching file is read" : "";
  return `Its "${source.hiddenBy}" field hides it from the model${until}. Remove the field to measure the description.`;
}

/** The files that a trial's folder starts with. Paths are relative, with "/", and a folder has no content. */
export interface Fixture {
  entries: { path: string; content: Uint8Array | null; mode: number }[];
  leftOut: string[];
  digest: string;
}
