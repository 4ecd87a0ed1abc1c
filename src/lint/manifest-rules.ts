// Plugin and marketplace manifests, and the skills that they leave out.
import { dirname, relative, sep } from "node:path";
import { InputError } from "../core/errors.js";
import { findStrictJsonError } from "../files/data/json.js";
import { foldersUpFrom, portablePath } from "../files/fs/paths.js";
import type { SkillEntry } from "../files/skills/finder.js";
import { installs, type Marketplace, type PluginManifests } from "../files/skills/plugins.js";
import { groupBy } from "../util/group-by.js";
import { createFinding, type LintFinding, toFinding } from "./findings.js";

/** Skills in these folders serve the repository's own developers, and need not be published. */
const PRIVATE_FOLDER = /^(?:\..+|tests?|fixtures|evals|templates?)$/;

/** `entries` are the skills being linted. `all` is every skill that was found. */
export function lintManifests(
  entries: readonly SkillEntry[],
  all: readonly SkillEntry[],
  plugins: PluginManifests,
): LintFinding[] {
  const missing = [...groupBy(entries, ({ path }) => plugins.marketplaceOf(path))].flatMap(
    ([marketplace, own]) => (marketplace ? findUnlistedSkills(marketplace, own, all, plugins) : []),
  );
  const diagnostics = [
    ...plugins.parsedPaths.flatMap((path) => findStrictJsonError(path) ?? []),
    ...plugins.diagnostics,
  ];
  return [...missing, ...diagnostics.map((diagnostic) => toFinding("manifest", [], diagnostic))];
}

function findUnlistedSkills(
  { root, origin, plugins: listed, remoteNames }: Marketplace,
  entries: readonly SkillEntry[],
  all: readonly SkillEntry[],
  plugins: PluginManifests,
): LintFinding[] {
  const installed = all.filter(({ path, folders }) => {
    // A marketplace may list a plugin of its own repository by its address.
    const own = plugins.pluginOf(path);
    const installers = own && remoteNames.includes(own.name) ? [own, ...listed] : listed;
    return folders.some((folder) => installers.some((plugin) => installs(plugin, folder)));
  });
  const copies = new Set(installed.map(identityOf));
  const folders = new Set(installed.map(({ path }) => dirname(path)).filter((folder) => folder !== root));
  const isPartOfAnother = (path: string): boolean =>
    foldersUpFrom(path).some((folder) => folders.has(folder));
  const isPrivate = (path: string): boolean =>
    relative(root, path)
      .split(sep)
      .some((part) => PRIVATE_FOLDER.test(part));
  return entries
    .filter(
      (entry) => !copies.has(identityOf(entry)) && !isPrivate(entry.path) && !isPartOfAnother(entry.path),
    )
    .map(({ name, path }) => {
      const location = portablePath(root, dirname(path));
      const problem = `${name} (${location || "."}) is missing from the marketplace: no plugin installs it.`;
      const cure = `Add "./${location}" to a plugin's "skills", or give it a plugin of its own.`;
      return createFinding("not-in-marketplace", [name], origin, problem, cure);
    });
}

/** Goes by name and description, because a plugin may hold a copy of a skill whose source is elsewhere. */
function identityOf({ name, path, file }: SkillEntry): string {
  return file instanceof InputError ? path : `${name}\n${file.description}`;
}
