// What --installed adds to the skills on offer: where each lives, and what the user's settings do to it.
import { z } from "zod";
import { PROGRAMS } from "../provider-names.js";
import { SCOPES } from "./scope.js";

export const installedPlace = z.object({
  scope: z.enum(SCOPES),
  plugin: z.string().nullable().describe("The plugin that it came with."),
});

/** Claude Code's setting of this name, by the names that it lists skills under. */
export const skillOverrides = z.record(z.string(), z.enum(["on", "name-only", "user-invocable-only", "off"]));

/** A setting that keeps a skill's description from the model. `cause` names it, with the cure. */
export const skillOverride = z.object({ visibility: z.enum(["hidden", "name-only"]), cause: z.string() });

/** Whose installed skills a run offers. They are frozen with it, so that `resume` does not read them again. */
export const installationUsed = z.object({
  program: z.enum(PROGRAMS),
  /** Only on Claude Code, whose own skills they cover too. */
  skillOverrides: skillOverrides.optional(),
});

export const installedSkills = installationUsed
  .pick({ program: true })
  .extend({
    skills: z.array(
      installedPlace.extend({
        name: z.string(),
        path: z
          .string()
          .describe("Its SKILL.md. Relative to --dir if it lies there, and otherwise absolute."),
      }),
    ),
  })
  .meta({ id: "installed", description: "With --installed: whose skills were offered too, and which." });

export type InstalledPlace = z.infer<typeof installedPlace>;
export type SkillOverrides = z.infer<typeof skillOverrides>;
export type SkillOverride = z.infer<typeof skillOverride>;
export type InstalledSkills = z.infer<typeof installedSkills>;
