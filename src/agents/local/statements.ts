import { isExclusion } from "../../core/skills/exclusions.js";
import { sentences } from "../../util/text.js";

/** Words that every description has, and that would make all of them look alike. */
const BOILERPLATE =
  /^(?:or |(?:do not )?use (?:this skill |it )?(?:when|whenever|for|to|in (?:this case|these cases):) |not for )/i;

/** What a description says that the skill is for, and is not for: its sentences, cut at semicolons. */
export function statementsOf(description: string): { claims: string[]; exclusions: string[] } {
  const statements = { claims: [] as string[], exclusions: [] as string[] };
  for (const [index, sentence] of sentences(description).entries()) {
    const parts = sentence.split("; ").map((part) => part.replace(BOILERPLATE, "").replace(/\.$/, ""));
    statements[index > 0 && isExclusion(sentence) ? "exclusions" : "claims"].push(...parts);
  }
  return statements;
}
