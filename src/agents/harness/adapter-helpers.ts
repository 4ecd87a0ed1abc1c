// Pieces that several adapters are made of.
import { z } from "zod";
import type { ListingEntry } from "../../core/skills/listing.js";
import { type Adapter, type AgentEvent, type LoginStatus, PROJECT } from "./adapter.js";

const TAGGED_ENTRY =
  /<name>(?<name>[^\n]*)<\/name>\s*<description>(?<description>.*?)<\/description>\s*<location>(?<path>[^\n]*)<\/location>/gs;

/** The specification's way: skills lie in `.agents/skills`, and go by the name in their frontmatter. */
export const STANDARD_SKILLS: Pick<Adapter, "placeOf" | "namesOf" | "explainVisibility"> = {
  placeOf: ({ source }) => `${PROJECT}/.agents/skills/${source.folder}`,
  namesOf: ({ name }) => [name],
  explainVisibility({ source }, visibility) {
    if (visibility !== "hidden") return "Shorten it, or offer fewer siblings with --exclude.";
    return source.text.startsWith("---")
      ? "It may have refused the SKILL.md. Check that the frontmatter has a plain name and a description of at most 1,024 characters."
      : 'Its SKILL.md has a byte order mark or a blank before the first "---". Save it without.';
  },
};

/** `pattern` has the groups `name` and `description`, and may have `alias` and `path`. */
export function entriesMatching(pattern: RegExp, text: string): ListingEntry[] {
  return [...text.matchAll(pattern)].map(({ groups: { name = "", description = "", alias, path } = {} }) => ({
    name,
    description,
    alias,
    path,
  }));
}

export function taggedEntries(request: string): ListingEntry[] {
  return entriesMatching(TAGGED_ENTRY, request);
}

export function plainQuestion(system: string, prompt: string): string {
  return `${system}\n\n${prompt}`;
}

export function billedTo(billing: string): LoginStatus {
  return { billing, problem: null };
}

export function loginProblem(problem: string): LoginStatus {
  return { billing: null, problem };
}

/** A program's own words, cut short and with a full stop, since a cure may follow them. */
export function asSentence(text: string): string {
  return text.slice(0, 400).replace(/\.?$/, ".");
}

/** A field that a model may have left out, or filled with anything. */
export const optionalText = z.string().optional().catch(undefined);

export function failureEvents(error: Error): AgentEvent[] {
  return [{ type: "failure", error }];
}
