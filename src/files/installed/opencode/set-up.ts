// Where OpenCode looks for skills, and what keeps one from its model.
import { join, resolve } from "node:path";
import type { SettingsFile } from "../../../core/skills/replica.js";
import { groupBy } from "../../../util/group-by.js";
import { isFolder, isInside, isRepository } from "../../fs/paths.js";
import { type Cause, hiddenBy } from "../cause.js";
import type { ProgramSetUp, SkillsFolder, UserPlace } from "../set-up.js";
import { expandHome, originOfVariable } from "../settings.js";
import { causeOfFrontmatter, causeOfHiddenFolder } from "../skill-rules.js";
import { isOn, NO_PROJECT_CONFIG, type OpencodeConfig, readConfig } from "./config.js";
import { projectModel, type SkillRule, skillRules, whyDenied } from "./permissions.js";
import { findFault } from "./skill-rules.js";

const NO_EXTERNAL = "OPENCODE_DISABLE_EXTERNAL_SKILLS";
/** The folders of other programs that it reads, and the variables that stop it. */
const EXTERNAL = {
  ".claude": [NO_EXTERNAL, "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS"],
  ".agents": [NO_EXTERNAL],
};

export function opencodeSetUp(place: UserPlace): ProgramSetUp {
  const { env, home, cwd } = place;
  const config = readConfig(place);
  const { projectFolders, ownFolders, layers } = config;
  const top = projectFolders.at(-1) ?? cwd;
  const folder = (path: string, isProject: boolean, off?: Cause): SkillsFolder => ({
    ...{ path, off, depth: Infinity, unread: [".git"] },
    scope: isProject ? "project" : "personal",
  });
  const whyOff = (variables: readonly string[], name: string): Cause | undefined => {
    const variable = variables.find((one) => isOn(env[one]));
    if (!variable) return undefined;
    const problem = `this variable keeps OpenCode from reading ${name}.`;
    return hiddenBy("setting", { ...originOfVariable(variable), problem, cure: "Unset it." });
  };

  const external = [home, ...projectFolders].flatMap((one) =>
    Object.entries(EXTERNAL).map(([name, variables]) =>
      folder(join(one, name, "skills"), one !== home, whyOff(variables, `${name}/skills`)),
    ),
  );
  const own = ownFolders.flatMap(({ path, isProject, isRead }) => {
    const off = isRead ? undefined : whyOff([NO_PROJECT_CONFIG], "a project's .opencode");
    return ["skill", "skills"].map((name) => folder(join(path, name), isProject, off));
  });
  const paths = namedFolders(config, place);
  const named = paths.map((path) => folder(path, isInside(isRepository(top) ? top : cwd, path)));
  // In the order in which it reads them, and the last skill of a name wins.
  const byPath = groupBy([...external, ...own, ...named], ({ path }) => path);
  const folders = [...byPath.values()].map(
    (ways) => ways.find(({ off }) => !off) ?? (ways[0] as SkillsFolder),
  );

  const rules = skillRules(layers);
  const installFolder = join(cwd, isOn(env[NO_EXTERNAL]) ? ".opencode" : ".agents", "skills");
  const switches = [...new Set(Object.values(EXTERNAL).flat()), NO_PROJECT_CONFIG];
  return {
    folders: folders.reverse(),
    listsNamesakes: false,
    mayPickEither: true,
    installFolder,
    listedAs: ({ name }) => name,
    causeOf: (skill) =>
      (external.includes(skill.folder) ? null : causeOfHiddenFolder(skill, "OpenCode")) ??
      causeOfFrontmatter(skill, "OpenCode", findFault) ??
      whyDenied(rules, skill.name),
    projectModel: projectModel(layers),
    settings: [
      { path: join(config.folder, "opencode.json"), values: listingSettings(paths, rules) },
      ...ownFolders
        .filter(({ path }) => path === config.folder || path === join(cwd, ".opencode") || isFolder(path))
        .flatMap(({ path }) => asIfInstalled(path)),
    ],
    variables: {
      XDG_CONFIG_HOME: resolve(config.folder, ".."),
      OPENCODE_TEST_HOME: home,
      OPENCODE_TEST_MANAGED_CONFIG_DIR: join(config.folder, "none"),
      ...(env.OPENCODE_CONFIG_DIR && { OPENCODE_CONFIG_DIR: resolve(env.OPENCODE_CONFIG_DIR) }),
      ...Object.fromEntries(switches.map((name) => [name, String(isOn(env[name]))])),
    },
    otherFiles: [],
    // Outside a repository it reads every folder above, and would go on above the replica.
    repository: top,
  };
}

/** "skills.paths", and what it has already fetched from "skills.urls". */
function namedFolders({ layers }: OpencodeConfig, { env, home, cwd }: UserPlace): string[] {
  const last = (key: "paths" | "urls"): string[] =>
    layers.findLast(({ values }) => values.skills?.[key])?.values.skills?.[key] ?? [];
  const fetched = join(env.XDG_CACHE_HOME || join(home, ".cache"), "opencode", "skills");
  return [...last("paths"), ...(last("urls").length > 0 ? [fetched] : [])].map((path) =>
    resolve(cwd, expandHome(path, home)),
  );
}

function listingSettings(paths: readonly string[], rules: readonly SkillRule[]): SettingsFile["values"] {
  // It would put a file's text or a variable in the place of these, wherever they stand.
  const isPlain = (text: string): boolean => !/\{(?:file|env):/.test(text);
  const last = rules.filter(
    (rule) => isPlain(rule.pattern) && rule === rules.findLast(({ pattern }) => pattern === rule.pattern),
  );
  return {
    skills: { paths: paths.filter(isPlain) },
    permission: { skill: Object.fromEntries(last.map(({ pattern, action }) => [pattern, action])) },
  };
}

/** Without these it downloads its plugin library into each of its folders. */
function asIfInstalled(folder: string): SettingsFile[] {
  const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
  return [
    { path: join(folder, "node_modules", ".keep"), values: {} },
    { path: join(folder, "package-lock.json"), values: lock },
  ];
}
