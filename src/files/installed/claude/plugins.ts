// The Claude Code plugins that a user has, and the skills that each of them installs.
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { FileError, orFileError } from "../../../core/diagnostics.js";
import { excerpt } from "../../../util/text.js";
import { findStrictJsonError } from "../../data/json.js";
import { listPaths } from "../../fs/list.js";
import { displayPath, isFile, isFolder, isInside, portablePath } from "../../fs/paths.js";
import { manifestPath, type PluginManifests } from "../../skills/plugins.js";
import { SKILL_FILE } from "../../skills/skill-file.js";
import { type Cause, hiddenBy } from "../cause.js";
import type { LoadedPlugin, SkillsFolder } from "../set-up.js";
import { originIn, readSettings, readStrictJson } from "../settings.js";
import { filesUnder } from "../walk.js";
import type { ClaudeSettings } from "./settings.js";

/** The prefix under which it lists the skills of the user's claude.ai account. */
const SYNCED_PREFIX = "anthropic-skills";

const paths = z.union([z.string().transform((path) => [path]), z.array(z.string())]).catch([]);
const declared = z.object({ name: z.string().catch(""), source: z.unknown().optional(), skills: paths });
const marketplaceFile = z.object({ plugins: z.array(declared).catch([]) });
const knownMarketplace = z.object({
  source: z.object({ source: z.string(), path: z.string().optional() }),
  installLocation: z.string().optional(),
});
const installations = z.record(
  z.string(),
  z.array(z.object({ installPath: z.string(), projectPath: z.string().optional() })).catch([]),
);

/** What a marketplace says of a plugin. With `isShared`, it has only the skills that are listed there. */
interface MarketplaceEntry {
  name: string;
  skills: string[];
  isShared: boolean;
}

/** Those that a settings file turns on or off. */
export function installedPlugins(settings: ClaudeSettings, folder: string, cwd: string): LoadedPlugin[] {
  const records = installations.catch({}).parse(readRecords(join(folder, "installed_plugins.json")).plugins);
  const known = readRecords(join(folder, "known_marketplaces.json"));
  const ids = new Set(
    settings.files.toReversed().flatMap(({ values }) => Object.keys(values.enabledPlugins)),
  );
  return [...ids].flatMap((id) => {
    const [name = "", marketplace = ""] = id.split("@");
    const { data: place } = knownMarketplace.safeParse(
      known[marketplace] ?? settings.find((values) => values.extraKnownMarketplaces[marketplace])?.value,
    );
    const base = place?.installLocation ?? (place?.source.path && resolve(cwd, place.source.path));
    const { plugins } = marketplaceFile.parse(base ? readRecords(manifestPath(base, "marketplace")) : {});
    const entry = plugins.find((one) => one.name === name);
    const source = base && typeof entry?.source === "string" ? resolve(base, entry.source) : undefined;
    const own = records[id] ?? [];
    const cached = (own.find(({ projectPath }) => projectPath && isInside(projectPath, cwd)) ?? own[0])
      ?.installPath;
    // A marketplace on this machine is read where it lies, so an edit shows at once.
    const root = place?.source.source === "directory" ? (source ?? cached) : (cached ?? source);
    if (!root || !isFolder(root)) return [];
    const listed = { name, skills: entry?.skills ?? [], isShared: source === base };
    return readPlugin(root, listed, causeOfDisabled(settings, id));
  });
}

/** `folders` is a list like the PATH. */
export function pluginsIn(folders = ""): LoadedPlugin[] {
  return folders
    .split(delimiter)
    .flatMap((root) => (isFolder(root) ? readPlugin(resolve(root), null, null) : []));
}

/** A folder among the skills that has a manifest is a plugin. */
export function pluginsAmongSkills(settings: ClaudeSettings, { path }: SkillsFolder): LoadedPlugin[] {
  return listPaths(path)
    .filter((root) => isFile(manifestPath(root, "plugin")) && isFolder(join(root, "skills")))
    .map((root) => readPlugin(root, null, causeOfDisabled(settings, `${basename(root)}@skills-dir`)));
}

/** They lie in a folder for each account. Claude Code lists them only once its maker's server has allowed it. */
export function syncedSkills(settings: ClaudeSettings, accountFile: string): LoadedPlugin[] {
  const root = join(settings.folder, "skills", "synced");
  if (!isFolder(root) || settings.find((values) => values.syncClaudeAiSkills)?.value === false) return [];
  const account = Object(readRecords(accountFile).oauthAccount).organizationUuid;
  const accounts = listPaths(root).filter(
    (path) => !/^\./.test(basename(path)) && !isFile(join(path, SKILL_FILE)),
  );
  const own = accounts.filter((path) => account && basename(path).includes(account));
  const folders = [root, ...(own.length > 0 ? own : accounts)].filter(isFolder);
  return [
    {
      root,
      manifest: { name: SYNCED_PREFIX, skills: folders.map((path) => `./${portablePath(root, path)}`) },
      folders: folders.map((path) => ({ path, scope: "synced", plugin: SYNCED_PREFIX, depth: 1 })),
      commands: [],
    },
  ];
}

/** The plugin that a skill of the repository would be installed with. */
export function sourcePluginOf(manifests: PluginManifests, path: string): LoadedPlugin | null {
  const found = manifests.pluginOf(path);
  if (!found) return null;
  const { name, root, marketplaceEntry } = found;
  const skills = declared.safeParse(marketplaceEntry).data?.skills ?? [];
  const plugin = readPlugin(
    root,
    { name, skills, isShared: root === manifests.marketplaceOf(path)?.root },
    null,
  );
  const folder = dirname(path);
  if (plugin.folders.some((one) => one.path === (one.depth === 0 ? folder : dirname(folder)))) return plugin;
  const manifest = manifestPath(root, "plugin");
  const off = hiddenBy("manifest", {
    ...(isFile(manifest) ? originIn(manifest, '"skills"') : { file: displayPath(path), line: 1 }),
    problem: `the plugin ${name} does not install this skill: Claude Code looks only in the plugin's "skills" folder and in the folders that its manifest lists, one level down.`,
    cure: `Put its folder, "./${portablePath(root, folder)}", in the manifest's list "skills".`,
  });
  return { ...plugin, folders: [{ path: folder, scope: "plugin", plugin: name, depth: 0, off }] };
}

/** For the files that Claude Code writes itself. It takes a damaged one for empty. */
function readRecords(path: string): Record<string, unknown> {
  return Object(readStrictJson(path));
}

function readPlugin(root: string, entry: MarketplaceEntry | null, disabled: Cause | null): LoadedPlugin {
  const file = manifestPath(root, "plugin");
  const values = orFileError(() => readSettings(file));
  const own = declared.parse(values instanceof FileError ? {} : values);
  const name = own.name || entry?.name || basename(root);
  const listed = [...own.skills, ...(entry?.skills ?? [])];
  const hasDefault = !(entry?.isShared && entry.skills.length > 0);
  const places = [
    ...(hasDefault
      ? [isFolder(join(root, "skills")) || listed.length > 0 ? join(root, "skills") : root]
      : []),
    ...listed.map((path) => resolve(root, path)),
  ].filter(
    (path) => isInside(root, path) && (path !== root || listed.length > 0 || isFile(join(root, SKILL_FILE))),
  );
  const off = disabled ?? causeOfManifest(file, values, own.skills);
  return {
    root,
    manifest: off ? null : { name, ...(listed.length > 0 && { skills: listed }) },
    folders: places.map((path) => ({
      path,
      scope: "plugin",
      plugin: name,
      depth: isFile(join(path, SKILL_FILE)) ? 0 : 1,
      ...(off && { off }),
    })),
    commands: filesUnder(join(root, "commands"), (one) => one.endsWith(".md")),
  };
}

function causeOfDisabled(settings: ClaudeSettings, id: string): Cause | null {
  const enabled = settings.find((values) => values.enabledPlugins[id], '"enabledPlugins"', `"${id}"`);
  if (enabled?.value !== false) return null;
  return hiddenBy("setting", {
    ...enabled.origin,
    problem: `its plugin, ${id}, is turned off.`,
    cure: "Set that entry to true, or turn the plugin on with /plugin in Claude Code.",
  });
}

/** Claude Code refuses the whole plugin for these. */
function causeOfManifest(file: string, values: object | FileError, skills: readonly string[]): Cause | null {
  const notJson = values instanceof FileError ? values.diagnostic : isFile(file) && findStrictJsonError(file);
  if (notJson) return hiddenBy("manifest", notJson);
  const bare = skills.find((path) => !/^\.(?:\/|$)/.test(path));
  if (bare === undefined) return null;
  return hiddenBy("manifest", {
    ...originIn(file, '"skills"', bare),
    problem: `the path ${excerpt(bare, 120)} does not start with "./", so Claude Code refuses the whole plugin.`,
    cure: 'Put "./" before it.',
  });
}
