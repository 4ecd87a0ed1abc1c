// The local agent lists skills as Claude Code does: with `when_to_use`, and without those that their authors hide.
import { CLAUDE_CUT, type SeenListing } from "../../core/listing.js";
import type { ListedSkill, OfferedSkill } from "../../core/ports.js";
import { rememberingObjects } from "../../core/remembering.js";
import { hiddenCause } from "../../core/sources.js";

export const listedSkills = rememberingObjects((skills: readonly OfferedSkill[]): ListedSkill[] =>
  skills
    .filter(({ source }) => !source?.hiddenBy)
    .map((skill) => ({ name: skill.name, description: textOf(skill) })),
);

export function localListing(skills: readonly OfferedSkill[]): SeenListing {
  return {
    skills: skills.map((skill) => {
      const { name } = skill;
      const cause = hiddenCause(skill.source);
      return cause
        ? {
            name,
            visibility: "hidden",
            listedAs: null,
            text: null,
            cause: `Nor does Claude Code. ${cause}`,
            copies: [],
          }
        : { name, visibility: "shown", listedAs: name, text: textOf(skill), cause, copies: [] };
    }),
    others: [],
  };
}

/** The router reads sentence by sentence, so `when_to_use` starts a new one. */
function textOf({ description, source }: OfferedSkill): string {
  if (!source?.whenToUse) return description;
  const stop = /[.!?。！？]$/.test(description) ? "" : ".";
  return `${description}${stop} ${source.whenToUse}`.slice(0, CLAUDE_CUT);
}
