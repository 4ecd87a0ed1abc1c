// The names that the pinned programs have taken for their own skills and commands. A slow test holds this to them.
import { joinWithAnd } from "../../util/text.js";
import { PROGRAM_TITLES, type ProgramName } from "../provider-names.js";

interface BuiltIns {
  /** Its own skills that give way to a user's skill of the same name. */
  replaced?: readonly string[];
  /** Those that it lists beside the user's. */
  listedBeside?: readonly string[];
  /** Those that give way to a personal skill, and not to a project's. */
  keptInProject?: readonly string[];
  /** Only for a program in which the user calls a skill as `/name`. */
  commands?: readonly string[];
}

const names = (text: string): string[] => text.trim().split(/\s+/);

export const BUILT_INS: Record<ProgramName, BuiltIns> = {
  claude: {
    replaced: names(`
      batch code-review dataviz debug deep-research doctor fewer-permission-prompts init keybindings-help loop
      plugin-authoring run run-skill-generator schedule security-review simplify update-config verify`),
    keptInProject: ["claude-api", "workflow-authoring"],
    commands: names(`
      add-dir advisor agents auto-mode-setup autocompact background branch btw bug cd chrome clear color compact
      config context continue copy cost desktop diff effort exit export fast feedback focus fork goal heapdump help
      hooks ide insights install-github-app keybindings list-agents login logout mcp memory mobile model new
      output-style permissions plan plugin plugins powerup privacy-settings quit recap release-notes reload-plugins
      reload-skills remote-control rename reset resume review rewind sandbox settings share skills stats status
      statusline stop tasks team-onboarding teleport terminal-setup theme undo upgrade usage vim voice workflows`),
  },
  codex: { listedBeside: ["imagegen", "openai-docs", "skill-creator", "skill-installer"] },
  copilot: {
    replaced: ["customize-cloud-agent", "github-pr-media"],
    commands: names(`
      add-dir agent allow-all app ask autopilot changelog chronicle clear collect-debug-logs compact computer context
      copy cwd delegate diagnose diff env exit experimental feedback fleet footer fork help ide init instructions
      keep-alive limits list-dirs login logout lsp mcp memory model move new permissions plan plugin pr refine remote
      rename research reset-allowed-tools restart resume review rewind rubber-duck sandbox search security-review
      session settings share skills statusline subagents tasks terminal-setup theme update usage user version vim
      voice worktree`),
  },
  gemini: {
    replaced: ["antigravity-support", "skill-creator"],
    commands: names(`
      about agents auth bug chat clear commands compress copy directory docs editor extensions help hooks ide init
      mcp memory model permissions plan policies privacy quit restore resume rewind settings setup-github shells
      skills stats terminal-setup theme tools upgrade vim`),
  },
  opencode: { replaced: ["customize-opencode"] },
};

/** `whose` is such as "Codex's and Gemini CLI's". */
const SENTENCES: Record<keyof BuiltIns, (name: string, whose: string) => string> = {
  replaced: (name, whose) => `${name} replaces ${whose} own skill of that name.`,
  listedBeside: (name, whose) =>
    `${name} is listed beside ${whose} own skill of that name, which may take its requests.`,
  keptInProject: (name, whose) =>
    `${name} is also a skill of ${whose} own, which is listed in place of a project's skill of that name.`,
  commands: (name, whose) =>
    `${name} has the name of ${whose} built-in command /${name}, and only one of the two can have it.`,
};

/**
 * What comes of a skill's name, if one of the programs has taken it. The cure is always to rename the skill.
 * `name` is as the program lists it, so Claude Code's `plugin:name` is never taken.
 */
export function describeBuiltInName(
  programs: ProgramName | readonly ProgramName[],
  name: string,
): string | null {
  const sentences = Object.entries(SENTENCES).flatMap(([kind, describe]) => {
    const owners = [programs]
      .flat()
      .filter((program) => BUILT_INS[program][kind as keyof BuiltIns]?.includes(name));
    return owners.length > 0
      ? describe(name, joinWithAnd(owners.map((one) => `${PROGRAM_TITLES[one]}'s`)))
      : [];
  });
  return sentences.join(" ") || null;
}
