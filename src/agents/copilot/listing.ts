// Copilot CLI's list of skills, and why a skill may be missing from it.
import type { ListingEntry } from "../../core/skills/listing.js";
import type { Adapter } from "../harness/adapter.js";
import { taggedEntries } from "../harness/adapter-helpers.js";

/** The skills for whose descriptions it has no room. */
const NAMES_ONLY = /^Additional skills available[^:\n]*: (.*)\n<\/available_skills>/m;
const ESCAPES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

export function parseListing(request: string): ListingEntry[] {
  // Its <location> is a scope, and no path.
  const described = taggedEntries(request).map(({ name, description }) => ({
    name,
    description: description.replace(/&(\w+);/g, (whole, code: string) => ESCAPES[code] ?? whole),
  }));
  const names = NAMES_ONLY.exec(request)?.[1]?.split(", ") ?? [];
  return [...described, ...names.map((name) => ({ name, description: "" }))];
}

export const explainVisibility: Adapter["explainVisibility"] = ({ source }, visibility) => {
  if (visibility !== "hidden")
    return "Its list of skills is full. Shorten descriptions, offer fewer skills, or raise SKILL_CHAR_BUDGET from its 15,000 characters.";
  return /^disable-model-invocation:\s*true/m.test(source.text)
    ? 'It has "disable-model-invocation: true". Remove that to let the model load it.'
    : 'It has refused the SKILL.md. The frontmatter must be valid YAML, with a description of at most 1,024 characters. "copilot skill list" names the fault.';
};
