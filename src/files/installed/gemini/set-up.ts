// Where Gemini CLI looks for skills, and what keeps one from its model.
import { join, resolve } from "node:path";
import { InputError } from "../../../core/errors.js";
import { displayPath, isFile } from "../../fs/paths.js";
import { readText } from "../../fs/text-file.js";
import { type Cause, hiddenBy } from "../cause.js";
import type { FoundSkill, ProgramSetUp, SkillsFolder, UserPlace } from "../set-up.js";
import { expandHome, originIn } from "../settings.js";
import {
  causeOfFrontmatter,
  causeOfHiddenFolder,
  type Fault,
  NO_DESCRIPTION,
  NO_FRONTMATTER,
  NO_NAME,
} from "../skill-rules.js";
import { type GeminiConfig, readConfig, settingIn } from "./config.js";
import { findExtensions } from "./extensions.js";
import { whyNoSkillTool } from "./skill-tool.js";

const FRONTMATTER = /^\uFEFF?---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|$)/s;
/** The variables that take the list of skills out of its instructions, and that replace those with a file. */
const SKILLS_SECTION = "GEMINI_PROMPT_AGENTSKILLS";
const OWN_INSTRUCTIONS = "GEMINI_SYSTEM_MD";
const IS_OFF = /^\s*(?:0|false)\s*$/i;

export function geminiSetUp(place: UserPlace): ProgramSetUp {
  const { cwd } = place;
  const config = readConfig(place);
  const { home, layers, distrust } = config;
  const extensions = findExtensions(config, cwd);
  const skillsIn = (folder: string): string[] =>
    [".agents", ".gemini"].map((name) => join(folder, name, "skills"));
  // It looks in no folder above the one that it starts in.
  const folders: Omit<SkillsFolder, "depth">[] = [
    ...(cwd === home ? [] : skillsIn(cwd)).map((path) => ({
      path,
      scope: "project" as const,
      off: distrust,
    })),
    ...skillsIn(home).map((path) => ({ path, scope: "personal" as const })),
    ...extensions.map(({ root, name, off }) => ({
      path: join(root, "skills"),
      scope: "plugin" as const,
      plugin: name,
      off,
    })),
  ];
  const instructions = ownInstructions(config, cwd);
  const listOff = instructions ? whyNotInFile(instructions) : whySectionIsOff(config);
  const skillsOff = whySkillsAreOff(config);
  const toolOff = whyNoSkillTool(config, extensions, cwd);
  const skills = {
    enabled: settingIn(layers, (values) => values.skills?.enabled)?.value,
    disabled: layers.flatMap(({ values }) => values.skills?.disabled ?? []),
  };
  const model =
    config.variable("GEMINI_MODEL")?.value || settingIn(layers, (values) => values.model?.name)?.value;
  return {
    folders: folders.map((folder) => ({ ...folder, depth: 1 })),
    listsNamesakes: false,
    installFolder: join(cwd, ".agents", "skills"),
    listedAs,
    causeOf: (skill) =>
      causeOfHiddenFolder(skill, "Gemini CLI") ??
      causeOfFrontmatter(skill, "Gemini CLI", findFault) ??
      (skill.isCopied ? distrust : undefined) ??
      whyDisabled(config, skill) ??
      skillsOff ??
      listOff,
    projectModel: model === config.project?.values.model?.name ? model : undefined,
    faults: toolOff ? [toolOff] : [],
    settings: [
      { path: join(home, ".gemini", "settings.json"), values: { skills, model: { name: model } } },
      ...extensions.flatMap(({ settings }) => settings),
    ],
    variables: {
      GEMINI_CLI_HOME: home,
      GEMINI_CLI_TRUST_WORKSPACE: String(!distrust),
      [SKILLS_SECTION]: String(!listOff),
    },
    otherFiles: [],
    repository: null,
  };
}

function listedAs({ name }: FoundSkill): string {
  return name.replace(/[:\\/<>*?"|]/g, "-");
}

/** Where the YAML is broken, it makes do with the two lines. */
function findFault(text: string): Fault | null {
  const [, source] = FRONTMATTER.exec(text) ?? [];
  if (source === undefined) return NO_FRONTMATTER;
  const has = (key: string): boolean =>
    new RegExp(`(?:^|[{,])[ \\t]*["']?${key}["']?[ \\t]*:`, "im").test(source);
  if (!has("name")) return NO_NAME;
  return has("description") ? null : NO_DESCRIPTION;
}

function whyDisabled({ layers }: GeminiConfig, skill: FoundSkill): Cause | null {
  for (const { path, values } of layers) {
    const entry = values.skills?.disabled?.find(
      (name) => name.toLowerCase() === listedAs(skill).toLowerCase(),
    );
    if (entry === undefined) continue;
    return hiddenBy("setting", {
      ...originIn(path, '"skills"', '"disabled"', JSON.stringify(entry)),
      problem: '"skills.disabled" turns the skill off.',
      cure: "Remove its name from that list.",
    });
  }
  return null;
}

function whySkillsAreOff({ layers }: GeminiConfig): Cause | null {
  const enabled = settingIn(layers, ({ skills }) => skills?.enabled);
  if (enabled?.value !== false) return null;
  return hiddenBy("setting", {
    ...originIn(enabled.path, '"skills"', '"enabled"'),
    problem: '"skills.enabled" is false, which turns off all of Gemini CLI\'s skills.',
    cure: "Change it to true.",
  });
}

function whySectionIsOff({ variable }: GeminiConfig): Cause | null {
  const section = variable(SKILLS_SECTION);
  if (!section || !IS_OFF.test(section.value)) return null;
  return hiddenBy("setting", {
    ...section.origin,
    problem: `${SKILLS_SECTION} takes the list of skills out of Gemini CLI's instructions.`,
    cure: "Unset it.",
  });
}

function ownInstructions({ variable, home }: GeminiConfig, cwd: string): string | null {
  const value = variable(OWN_INSTRUCTIONS)?.value.trim();
  if (!value || IS_OFF.test(value)) return null;
  const path = resolve(
    cwd,
    /^(?:1|true)$/i.test(value) ? join(".gemini", "system.md") : expandHome(value, home),
  );
  if (isFile(path)) return path;
  throw new InputError(
    `${OWN_INSTRUCTIONS} names ${displayPath(path)}, which does not exist, so Gemini CLI cannot start. Write that file, or unset the variable.`,
  );
}

function whyNotInFile(path: string): Cause | null {
  const placeholder = `\${AgentSkills}`;
  if (readText(path).includes(placeholder)) return null;
  return hiddenBy("setting", {
    file: displayPath(path),
    line: 1,
    problem: `${OWN_INSTRUCTIONS} puts this file in place of Gemini CLI's instructions, and it has no list of skills.`,
    cure: `Add a line with ${placeholder} to it.`,
  });
}
