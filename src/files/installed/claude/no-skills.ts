// The settings with which Claude Code lists no skill at all.
import { join } from "node:path";
import { FileError, orFileError } from "../../../core/diagnostics.js";
import { readMarkdown } from "../../data/markdown.js";
import { toPlainValue } from "../../data/tree.js";
import { type Cause, hiddenBy } from "../cause.js";
import type { SkillsFolder, UserPlace } from "../set-up.js";
import { originIn, originOfVariable } from "../settings.js";
import { filesUnder } from "../walk.js";
import { isMarkdown } from "./manifest.js";
import { type ClaudeSettings, DENIES_ALL_SKILLS, NO_SKILLS_VARIABLES } from "./settings.js";

const IS_ON = /^(?:1|true|yes|on)$/i;

export function causeOfNoSkills(settings: ClaudeSettings, { env }: UserPlace): Cause | null {
  const rule = settings.files
    .flatMap(({ values }) => values.permissions.deny)
    .find((one) => DENIES_ALL_SKILLS.includes(String(one)));
  const denied = settings.find(
    ({ permissions }) => permissions.deny.find((one) => one === rule),
    '"deny"',
    `"${rule}"`,
  );
  if (denied)
    return hiddenBy("setting", {
      ...denied.origin,
      problem: `the rule that denies "${rule}" takes all skills away from Claude Code.`,
      cure: "Remove the rule.",
    });
  // It takes these from no project's settings.
  const personal = settings.files.find(({ isPersonal }) => isPersonal);
  const name = NO_SKILLS_VARIABLES.find((one) => IS_ON.test(String(personal?.values.env[one] ?? env[one])));
  if (name === undefined) return null;
  return hiddenBy("setting", {
    ...(personal && name in personal.values.env ? originIn(personal.path, name) : originOfVariable(name)),
    problem: `the variable ${name} is set, so Claude Code lists none of your skills.`,
    cure: "Unset it.",
  });
}

/** The setting "agent" runs each session as a subagent. Its file may hold hooks, so the replica gets only these two facts. */
export function readMainAgent(
  settings: ClaudeSettings,
  folders: readonly SkillsFolder[],
): { model: string | undefined; cause: Cause | null } {
  const name = settings.find(({ agent }) => agent)?.value;
  const projectFirst = [...folders.slice(1), ...folders.slice(0, 1)];
  for (const path of name
    ? projectFirst.flatMap((one) => filesUnder(join(one.path, "..", "agents"), isMarkdown))
    : []) {
    const tree = orFileError(() => readMarkdown(path).frontmatter);
    const { name: own, tools, model } = Object(tree && !(tree instanceof FileError) && toPlainValue(tree));
    if (own !== name) continue;
    const cause = hiddenBy("setting", {
      ...originIn(path, "tools:"),
      problem: `the setting "agent" runs each session as ${name}, whose tools leave out Skill.`,
      cure: "Add Skill to them.",
    });
    return {
      model: typeof model === "string" && model !== "inherit" ? model : undefined,
      cause: tools && !/\bSkill\b|\*/.test(String(tools)) ? cause : null,
    };
  }
  return { model: undefined, cause: null };
}
