import type { StagedSkill } from "../harness/adapter.js";

export function namesOf({ name, source: { plugin, folder } }: StagedSkill): [string, ...string[]] {
  return plugin === null ? [folder, name] : [`${plugin}:${folder}`, `${plugin}:${name}`, folder, name];
}

/** Which of `commands` a query runs by starting with "/name". They leave out the name in a skill's frontmatter. */
export function commandIn(
  query: string,
  commands: readonly string[],
  skills: readonly StagedSkill[],
): string | undefined {
  const typed = /^\/(\S+)/.exec(query)?.[1] ?? "";
  const meant = skills
    .filter(({ name, source: { plugin } }) => typed === name || (plugin && typed === `${plugin}:${name}`))
    .map((skill) => namesOf(skill)[0]);
  return [typed, ...meant].find((name) => commands.includes(name));
}
