// The files of a plugin in each arm: with its skills, and without them. No I/O.

import type { CheckArm } from "../../core/schema/check-documents.js";
import type { FileEntries } from "../../files/fs/read-folder.js";
import { omitMatching } from "../../util/objects.js";

export const MANIFEST = ".claude-plugin/plugin.json";

const HOOK_FILE = /(?:^|\/)hooks[^/]*(?:\/|\.json$)/;
const SCRIPT_FOLDERS = ["scripts", "bin"];
const AUTO_RUN = {
  folders: ["hooks", "monitors", ".lsp.json"],
  keys: /^(?:hooks|monitors|lspServers|experimental)$/,
};

interface PluginParts {
  manifest: Record<string, unknown>;
  /** The plugin's files, apart from its skills. */
  otherFiles: FileEntries;
  /** Each skill's folder and files. All paths are relative to the plugin. */
  skills: { location: string; entries: FileEntries }[];
}

export interface PluginVariants {
  hasHooks: boolean;
  /** `inert` is for the probe. It has the skills, but nothing that would run the plugin's code. */
  entries: Record<CheckArm | "inert", FileEntries>;
}

export function buildPluginVariants({ manifest, otherFiles, skills }: PluginParts): PluginVariants {
  const hooks = [
    JSON.stringify(manifest.hooks) ?? "",
    ...otherFiles.flatMap(({ path, content }) => (content && HOOK_FILE.test(path) ? content.toString() : [])),
  ].join("");
  const baseManifest = omitMatching(manifest, /^skills$/);
  // Claude Code finds the skills in skills/ by itself. The manifest must list any others.
  const elsewhere = skills.flatMap(({ location }) =>
    /^skills\/[^/]+$/.test(location) ? [] : `./${location}`,
  );
  const fullManifest = { ...baseManifest, ...(elsewhere.length > 0 && { skills: elsewhere }) };
  const all = [...otherFiles, ...skills.flatMap(({ entries }) => entries)];

  // Keep the scripts that hooks use.
  // A hook without its script could block every call, and make the skill look good.
  const isForHooks = (folder: string): boolean =>
    hooks.replace(/\/usr(?:\/local)?\/bin\/|(?<=^|[\s"'!])\/bin\//g, "").includes(`${folder}/`);
  const removed = ["commands", ...["skills", ...SCRIPT_FOLDERS].filter((folder) => !isForHooks(folder))];
  const forHooks = skills.flatMap(({ location, entries }) =>
    isForHooks(location) ? entries.filter(({ path }) => !/\.md$/i.test(path)) : [],
  );
  return {
    hasHooks: hooks !== "",
    entries: {
      with: [...all, manifestEntry(fullManifest)],
      without: [
        ...excludeFolders(removed, otherFiles),
        ...forHooks,
        manifestEntry(omitMatching(baseManifest, /^commands$/)),
      ],
      inert: [
        ...excludeFolders(AUTO_RUN.folders, all),
        manifestEntry(omitMatching(fullManifest, AUTO_RUN.keys)),
      ],
    },
  };
}

export function fileEntry(path: string, content: string): FileEntries[number] {
  return { path, content: Buffer.from(content), mode: 0o755 };
}

function manifestEntry(manifest: object): FileEntries[number] {
  return fileEntry(MANIFEST, JSON.stringify(manifest));
}

function excludeFolders(folders: readonly string[], entries: FileEntries): FileEntries {
  return entries.filter(({ path }) => !folders.includes(path.replace(/\/.*/, "")));
}
