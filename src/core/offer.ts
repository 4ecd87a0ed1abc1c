import type { ListedSkill } from "./ports.js";

/** For an agent that is a user's own code, which must see no more than an agent would. */
export function namesAndDescriptions(skills: readonly ListedSkill[]): ListedSkill[] {
  return skills.map(({ name, description }) => ({ name, description }));
}
