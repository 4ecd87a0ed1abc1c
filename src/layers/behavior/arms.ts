// The files of a plugin in each arm: with its skills, and without them. No I/O.

import type { Arm } from "../../core/layer-documents.js";
import { without } from "../../core/objects.js";
import type { Entries } from "../../files/folder-copy.js";

export const MANIFEST = ".claude-plugin/plugin.json";

const HOOK_FILE = /(?:^|\/)hooks[^/]*(?:\/|\.json$)/;
const SCRIPTS = ["scripts", "bin"];
const RUN_BY_THEMSELVES = {
  folders: ["hooks", "monitors", ".lsp.json"],
  keys: /^(?:hooks|monitors|lspServers|experimental)$/,
};

interface PluginParts {
  manifest: Record<string, unknown>;
  /** The plugin's files, apart from its skills. */
  rest: Entries;
  /** Each skill's folder and files. All paths are relative to the plugin. */
  skills: { place: string; entries: Entries }[];
}

export interface Arms {
  hasHooks: boolean;
  /** `inert` is for the probe. It has the skills, but nothing that would run the plugin's code. */
  entries: Record<Arm | "inert", Entries>;
}

export function armsOf({ manifest, rest, skills }: PluginParts): Arms {
  const hooks = [
    JSON.stringify(manifest.hooks) ?? "",
    ...rest.flatMap(({ path, content }) => (content && HOOK_FILE.test(path) ? content.toString() : [])),
  ].join("");
  const bare = without(manifest, /^skills$/);
  // Claude Code finds the skills in skills/ by itself. The manifest must list any others.
  const elsewhere = skills.flatMap(({ place }) => (/^skills\/[^/]+$/.test(place) ? [] : `./${place}`));
  const whole = { ...bare, ...(elsewhere.length > 0 && { skills: elsewhere }) };
  const all = [...rest, ...skills.flatMap(({ entries }) => entries)];

  // Keep the scripts that hooks use.
  // A hook without its script could block every call, and make the skill look good.
  const isForHooks = (folder: string): boolean =>
    hooks.replace(/\/usr(?:\/local)?\/bin\/|(?<=^|[\s"'!])\/bin\//g, "").includes(`${folder}/`);
  const lost = ["commands", ...["skills", ...SCRIPTS].filter((folder) => !isForHooks(folder))];
  const forHooks = skills.flatMap(({ place, entries }) =>
    isForHooks(place) ? entries.filter(({ path }) => !/\.md$/i.test(path)) : [],
  );
  return {
    hasHooks: hooks !== "",
    entries: {
      with: [...all, manifestEntry(whole)],
      without: [...outside(lost, rest), ...forHooks, manifestEntry(without(bare, /^commands$/))],
      inert: [
        ...outside(RUN_BY_THEMSELVES.folders, all),
        manifestEntry(without(whole, RUN_BY_THEMSELVES.keys)),
      ],
    },
  };
}

export function fileEntry(path: string, content: string): Entries[number] {
  return { path, content: Buffer.from(content), mode: 0o755 };
}

function manifestEntry(manifest: object): Entries[number] {
  return fileEntry(MANIFEST, JSON.stringify(manifest));
}

function outside(folders: readonly string[], entries: Entries): Entries {
  return entries.filter(({ path }) => !folders.includes(path.replace(/\/.*/, "")));
}
