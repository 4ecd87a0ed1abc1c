// Where Codex looks for skills, and what keeps one from its model.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { SettingsFile } from "../../../core/skills/replica.js";
import type { Scope } from "../../../core/skills/scope.js";
import { memoize } from "../../../util/memoize.js";
import { displayPath, foldersUpFrom, nearestExisting } from "../../fs/paths.js";
import { type Cause, hiddenBy } from "../cause.js";
import type { FoundSkill, ProgramSetUp, SkillsFolder, UserPlace } from "../set-up.js";
import { expandHome, originIn, toEntry } from "../settings.js";
import { causeOfHiddenFolder } from "../skill-rules.js";
import { skillFilesIn } from "../walk.js";
import { type CodexConfig, type Layer, readConfig, SYSTEM_FOLDER } from "./config.js";
import { findPlugins, type Manifest, manifestIn, SEARCH } from "./plugins.js";
import { causeOfPolicy, whyUnread } from "./skill-rules.js";

const OMIT_DESCRIPTIONS = "omit_skill_descriptions";

interface SkillRule {
  index: number;
  name?: string | undefined;
  /** As it is written, and with links resolved. */
  path?: string | undefined;
  realPath?: string | undefined;
  enabled: boolean;
}

export function codexSetUp(place: UserPlace): ProgramSetUp {
  const { home, cwd } = place;
  const config = readConfig(place);
  const plugins = findPlugins(config);
  const installFolder = join(cwd, ".agents", "skills");
  const personal = [config.folder, join(home, ".agents"), SYSTEM_FOLDER];
  // Unlike its settings, the skills of a project are read whether or not it is trusted.
  const project = config.projectFolders.flatMap((one) => [join(one, ".agents"), join(one, ".codex")]);
  const skillsIn =
    (scope: Scope) =>
    (one: string): SkillsFolder => ({ ...SEARCH, path: join(one, "skills"), scope });
  const ownFolders = [
    ...project.filter((one) => !personal.includes(one)).map(skillsIn("project")),
    ...personal.map(skillsIn("personal")),
  ];

  // A skill that lies anywhere inside a plugin's source goes by that plugin's name, installed or not.
  const manifestOf = memoize(manifestIn);
  const manifestAbove = (path: string): Manifest | undefined =>
    foldersUpFrom(realpathSync(nearestExisting(path)))
      .map((one) => manifestOf(one))
      .find((one) => one !== null);
  const listedAs = ({ name, path, folder, isCopied }: FoundSkill): string => {
    const plugin = folder.plugin ?? manifestAbove(isCopied ? installFolder : dirname(path))?.values.name;
    return plugin ? `${plugin}:${name}` : name;
  };

  const rules = rulesIn(config.user, home);
  const [listOff, descriptionsOff] = [whyNoList(config), whyNoDescriptions(config)];
  return {
    folders: [...ownFolders, ...plugins.flatMap(({ folders }) => folders)],
    listsNamesakes: true,
    installFolder,
    listedAs,
    causeOf: (skill) =>
      causeOfHiddenFolder(skill, "Codex") ??
      whyUnread(skill) ??
      causeOfPolicy(skill) ??
      causeOfRule(config.user, rules, skill, listedAs(skill)) ??
      listOff ??
      descriptionsOff,
    projectModel: config.trusted.findLast(({ values }) => values.model)?.values.model,
    // It walks the folders again, which only `doctor` should wait for.
    get settings(): SettingsFile[] {
      const skills = ownFolders.flatMap(skillFilesIn);
      const manifests = [installFolder, ...skills.map(dirname)].flatMap((one) => manifestAbove(one) ?? []);
      return [
        userSettings(config, rules, plugins.length > 0),
        ...config.trusted.map(({ path, values }) => ({ path, values })),
        ...new Set([...manifests, ...plugins.map(({ manifest }) => manifest)]),
      ];
    },
    variables: { CODEX_HOME: config.folder },
    otherFiles: [],
    // Outside a repository too, so that it cannot take a folder above the replica for the project's root.
    repository: config.projectFolders.at(-1) ?? cwd,
  };
}

/** Codex takes [[skills.config]] from the user's file alone. A rule with both a name and a path counts for nothing. */
function rulesIn({ path: file, values }: Layer, home: string): SkillRule[] {
  return (values.skills?.config ?? [])
    .map((rule, index) => ({ ...rule, index }))
    .filter(({ name, path }) => (name === undefined) !== (path === undefined))
    .map((rule) => {
      if (rule.path === undefined) return rule;
      const path = resolve(dirname(file), expandHome(rule.path, home));
      return { ...rule, realPath: existsSync(path) ? realpathSync(path) : path };
    });
}

function causeOfRule(
  user: Layer,
  rules: readonly SkillRule[],
  skill: FoundSkill,
  listedAs: string,
): Cause | null {
  const realPath = skill.isCopied ? null : realpathSync(skill.path);
  const rule = rules.findLast((one) => one.name?.trim() === listedAs || one.realPath === realPath);
  if (rule?.enabled !== false) return null;
  return hiddenBy("setting", {
    ...originIn(user.path, ...toEntry("skills.config", rule.index), rule.name ?? rule.path ?? ""),
    problem: "this [[skills.config]] entry turns the skill off.",
    cure: 'Remove the entry, or give it "enabled = true".',
  });
}

function whyNoList({ layers }: CodexConfig): Cause | null {
  const layer = layers.findLast(({ values }) => values.skills?.include_instructions !== undefined);
  if (layer?.values.skills?.include_instructions !== false) return null;
  return hiddenBy("setting", {
    ...originIn(layer.path, "include_instructions"),
    problem: '"include_instructions = false" keeps the whole list of skills from the model.',
    cure: "Remove that line.",
  });
}

function whyNoDescriptions({ layers, user, untrusted }: CodexConfig): Cause | null {
  const omits = ({ values }: Layer): boolean | undefined => values.features?.[OMIT_DESCRIPTIONS];
  const nameOnly = (path: string, problem: string, cure: string): Cause => ({
    ...(existsSync(path)
      ? originIn(path, "features", OMIT_DESCRIPTIONS)
      : { file: displayPath(path), line: 1 }),
    ...{ kind: "setting", visibility: "name-only", problem, cure },
  });
  const layer = layers.findLast((one) => omits(one) !== undefined);
  if (layer && !omits(layer)) return null;
  if (layer)
    return nameOnly(
      layer.path,
      `"${OMIT_DESCRIPTIONS} = true" keeps every description from the model.`,
      "Change it to false.",
    );
  const ignored = untrusted.find((one) => omits(one) === false);
  return ignored
    ? nameOnly(
        ignored.path,
        "Codex sends no descriptions by default, and ignores this file, since you have not trusted the project.",
        `Trust the project when Codex asks, or put "${OMIT_DESCRIPTIONS} = false" under [features] in ${displayPath(user.path)}.`,
      )
    : nameOnly(
        user.path,
        "Codex sends no descriptions by default.",
        `Put "${OMIT_DESCRIPTIONS} = false" under [features] in this file.`,
      );
}

function userSettings(
  { system, user, trusted, systemServers }: CodexConfig,
  rules: readonly SkillRule[],
  hasPlugins: boolean,
): SettingsFile {
  const config = rules.map(({ name, realPath, enabled }) => ({ name, path: realPath, enabled }));
  const allowsPlugins = user.values.features?.plugins ?? system.values.features?.plugins ?? true;
  const projects = trusted.map(({ path }) => [dirname(dirname(path)), { trust_level: "trusted" }]);
  return {
    path: user.path,
    values: {
      ...user.values,
      features: { ...user.values.features, plugins: hasPlugins && allowsPlugins },
      skills: { ...user.values.skills, config },
      projects: Object.fromEntries(projects),
      // Codex reads the machine's own file wherever it starts.
      mcp_servers: Object.fromEntries(systemServers.map((name) => [name, { enabled: false }])),
    },
  };
}
