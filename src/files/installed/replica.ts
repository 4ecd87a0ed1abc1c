// Gathers what goes into a replica (see core/skills/replica.ts).

import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { ReplicaContents } from "../../core/skills/replica.js";
import { digest } from "../../util/digest.js";
import { foldersUpFrom, isFile, isFolder } from "../fs/paths.js";
import { manifestPath } from "../skills/plugins.js";
import type { SkillFile } from "../skills/skill-file.js";
import { codexPolicyPathOf } from "../skills/source.js";
import type { Installation } from "./installation.js";
import type { LoadedPlugin } from "./set-up.js";

/** OpenCode runs frontmatter that opens with "---js". */
const SCRIPT_FRONTMATTER = /^\uFEFF*---[^\S\n]*(?:js|javascript)\b/i;

/** The user's set-up as it is, or as it would be once `added` are installed, each in place of any earlier copy. */
export function gatherReplica(installation: Installation, added: readonly SkillFile[]): ReplicaContents {
  const { place, setUp } = installation;
  const replaced = new Set(added.map((skill) => installation.placementOf(skill).listedAs));
  const kept = installation.skills.filter(({ listedAs }) => !replaced.has(listedAs));
  const inPlugins = new Set(setUp.plugins?.flatMap(({ folders }) => folders));
  const paths = [
    ...kept.flatMap(({ path, folder }) => (inPlugins.has(folder) ? [] : filesOfSkill(path))),
    ...setUp.otherFiles,
  ];
  const contents: ReplicaContents = {
    cwd: place.cwd,
    repository: setUp.repository,
    files: [...new Map(paths.map((path) => [placeOfCopy(path), path]))].flatMap(([to, path]) =>
      copy(path, to),
    ),
    links: [...linksOnTheWayTo(paths), ...(setUp.links ?? [])],
    settings: [...setUp.settings],
    variables: setUp.variables ?? {},
    plugins: [],
  };

  // Several plugins may share one folder, so each is given a new one.
  const addToPlugin = ({ root, manifest, commands }: LoadedPlugin, skills: readonly string[]): void => {
    if (!manifest) return;
    const to = join(place.cwd, ".plugins", digest(String(manifest.name), 8));
    const isNew = !contents.plugins.includes(to);
    if (isNew) contents.plugins.push(to);
    contents.settings.push({ path: manifestPath(to, "plugin"), values: manifest });
    for (const path of [...skills, ...(isNew ? commands : [])])
      contents.files.push(...copy(path, join(to, relative(root, path))));
  };
  for (const plugin of setUp.plugins ?? [])
    addToPlugin(
      plugin,
      kept.flatMap(({ path, folder }) => (plugin.folders.includes(folder) ? path : [])),
    );
  for (const skill of added) {
    const { path } = skill;
    const [plugin, { folder }] = [setUp.pluginOf?.(path), installation.placementOf(skill)];
    if (plugin) addToPlugin(plugin, [path]);
    for (const file of plugin ? [] : filesOfSkill(path))
      contents.files.push(...copy(file, join(setUp.installFolder, relative(folder.path, file))));
  }
  return contents;
}

/** The rest of a skill's folder, such as its scripts, stays out. */
function filesOfSkill(path: string): string[] {
  return [path, codexPolicyPathOf(path)].filter(isFile);
}

/** A SKILL.md may be a link to any file, such as a program's settings. Its copy must not take that file's name. */
function placeOfCopy(path: string): string {
  const real = realpathSync(path);
  return basename(real) === basename(path) ? real : `${real}.copy`;
}

/** A file that cannot be read is left out, as the program leaves it out. */
function copy(from: string, path: string): ReplicaContents["files"] {
  try {
    const content = readFileSync(from);
    return SCRIPT_FRONTMATTER.test(content.toString()) ? [] : [{ path, content }];
  } catch {
    return [];
  }
}

/** Some programs treat a link differently from what it leads to, so links stay links. */
function linksOnTheWayTo(paths: readonly string[]): ReplicaContents["links"] {
  const links = [...new Set(paths.flatMap(foldersUpFrom))]
    .filter((path) => lstatSync(path).isSymbolicLink())
    .map((path) => ({
      path: join(realpathSync(dirname(path)), basename(path)),
      target: isFolder(path) ? realpathSync(path) : placeOfCopy(path),
      isFolder: isFolder(path),
    }));
  return [...new Map(links.map((link) => [link.path, link])).values()];
}
