// A SKILL.md that triggerfit cannot read. Some programs are more lenient, and list it all the same.
import { basename, dirname } from "node:path";
import type { InputError } from "../../core/errors.js";
import { type ListingEntry, lettersOf } from "../../core/skills/listing.js";
import { readLoosely } from "../../files/installed/skill-rules.js";
import type { SkillEntry } from "../../files/skills/finder.js";
import { type Examination, hiddenSkill, type SkillVerdict } from "./verdicts.js";

const FRONTMATTER = /^\uFEFF?---.*?\n---/s;

/** `entries` is the list of the user's set-up as it is. */
export function judgeUnreadable(
  skill: SkillEntry,
  error: InputError,
  entries: readonly ListingEntry[],
  { installation, project }: Examination,
): SkillVerdict {
  const installed = installation.has(skill);
  const hidden = hiddenSkill({ name: skill.name, path: project.pathOf(skill), installed }, error.message);
  const entry = installed ? findEntryOf(skill, entries) : undefined;
  const advice = [
    `${installation.title} lists it, but other programs may not, and triggerfit cannot score it. ${error.message}`,
  ];
  return {
    skill: entry
      ? {
          ...hidden,
          visibility: "shown",
          listedAs: entry.name,
          text: entry.description,
          cause: null,
          file: null,
          advice,
        }
      : hidden,
    kind: installation.outerSkillOf(skill) ? "inner-skill" : "frontmatter",
    isByChoice: false,
  };
}

/** Its name is unknown. Text from the frontmatter tells a description from a first line of the body. */
function findEntryOf({ path }: SkillEntry, entries: readonly ListingEntry[]): ListingEntry | undefined {
  const letters = lettersOf(frontmatterOf(path));
  const names = lettersOf(basename(dirname(path))) + letters;
  return entries.find(({ name, description }) => {
    const text = lettersOf(description);
    return (
      text !== "" && letters.includes(text) && names.includes(lettersOf(name.split(":").at(-1) as string))
    );
  });
}

function frontmatterOf(path: string): string {
  try {
    return FRONTMATTER.exec(readLoosely(path))?.[0] ?? "";
  } catch {
    return "";
  }
}
