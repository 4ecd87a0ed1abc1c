// Which of the project's skills a conversation means.
import { describeBuiltInName } from "../skills/built-ins.js";
import type { ConversationProgram, ImportSkill } from "./imported.js";

/** A name as it was called, or the path of a file that was read. */
export type SkillReference = { name: string } | { path: string };
export type SkillLookup = (reference: SkillReference) => ImportSkill | undefined;

const SKILL_FILE = /^SKILL\.md$/i;
/** Where the programs keep the plugins that they have installed, and Codex its own skills. */
const INSTALLED = /\/(?:plugins\/(?:cache|marketplaces)|\.gemini\/extensions|skills\/\.system)\//;

export function createSkillLookup(skills: readonly ImportSkill[], program: ConversationProgram): SkillLookup {
  // Claude Code lists a skill by its folder, and the others by its name.
  const fields = program === "claude" ? (["folder", "name"] as const) : (["name", "folder"] as const);
  const inPlugins = skills.filter(({ plugin }) => plugin !== null);
  const named = (list: readonly ImportSkill[], hasPrefix: boolean): [string, ImportSkill][] =>
    fields.flatMap((field) =>
      list.map((one): [string, ImportSkill] => [hasPrefix ? `${one.plugin}:${one[field]}` : one[field], one]),
    );
  // The first of a name wins. The program's own /review is not a plugin's skill "review".
  const byName = new Map(
    [
      ...named(
        skills.filter(({ plugin }) => plugin === null),
        false,
      ),
      ...named(inPlugins, true),
      ...named(inPlugins, false).filter(
        ([name]) => program !== "claude" || !describeBuiltInName(program, name),
      ),
    ].reverse(),
  );

  const byPath = (path: string): ImportSkill | undefined => {
    const parts = path.split(/[\\/]+/);
    if (!SKILL_FILE.test(parts.at(-1) ?? "")) return undefined;
    const folder = parts.at(-2);
    // A skill may be installed in a folder that has its name.
    const namesakes = [
      ...skills.filter((one) => one.folder === folder),
      ...skills.filter((one) => one.name === folder),
    ];
    const ofPlugin = namesakes.find(({ plugin }) => plugin !== null && parts.slice(0, -2).includes(plugin));
    if (ofPlugin || INSTALLED.test(parts.join("/"))) return ofPlugin;
    return namesakes.find(({ plugin }) => plugin === null) ?? namesakes[0];
  };

  return (reference) =>
    "name" in reference ? byName.get(reference.name.trim().replace(/^\//, "")) : byPath(reference.path);
}
