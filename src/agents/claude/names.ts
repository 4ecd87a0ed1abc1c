import { FinalError } from "../../core/errors.js";
import type { AvailableCommands, StagedSkill } from "../harness/adapter.js";

export function namesOf({ name, source: { plugin, folder } }: StagedSkill): [string, ...string[]] {
  return plugin === null ? [folder, name] : [`${plugin}:${folder}`, `${plugin}:${name}`, folder, name];
}

/** Which of `commands` a query runs by starting with "/name". They leave out the name in a skill's frontmatter. */
export function commandIn(
  query: string,
  commands: readonly string[],
  skills: readonly StagedSkill[],
): string | undefined {
  const typed = slashCommandIn(query);
  return [typed, ...skillsCalled(typed, skills)].find((name) => commands.includes(name));
}

/** Only a skill may be run by "/name". Some of Claude Code's own commands, such as /heapdump, write to the home folder. */
export function inputFor(query: string, { skills, others, commands }: AvailableCommands): string {
  const typed = slashCommandIn(query);
  if (typed === "" || others.includes(typed)) return query;
  // One with `paths` is not there yet, so a command of its name would run in its place.
  const [listed] = skillsCalled(
    typed,
    skills.filter(({ source }) => !/\bpaths["']?\s*:/.test(source.text)),
  );
  if (listed && !commands.includes(listed)) return query.replace(typed, () => listed);
  if (!commands.includes(typed)) return ` ${query}`;
  throw new FinalError(
    'Claude Code takes the query for a command of its own, and asks no model. Reword it without the first "/".',
  );
}

function slashCommandIn(query: string): string {
  return /^\/(\S+)/.exec(query)?.[1] ?? "";
}

/** By their listed names, with a skill that is listed as typed first. */
function skillsCalled(typed: string, skills: readonly StagedSkill[]): string[] {
  const named = skills.filter(
    ({ name, source: { plugin } }) => typed === name || (plugin && typed === `${plugin}:${name}`),
  );
  return [...skills.filter((skill) => namesOf(skill)[0] === typed), ...named].map(
    (skill) => namesOf(skill)[0],
  );
}
