// One Claude Code plugin: where its skills and commands lie, and the mistakes for which it is refused.
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { FileError, orFileError } from "../../../core/diagnostics.js";
import { pick } from "../../../util/objects.js";
import { findStrictJsonError } from "../../data/json.js";
import { isFile, isFolder, isInside } from "../../fs/paths.js";
import { manifestPath } from "../../skills/plugins.js";
import { SKILL_FILE } from "../../skills/skill-file.js";
import { type Cause, hiddenBy } from "../cause.js";
import type { LoadedPlugin } from "../set-up.js";
import { originIn, readSettings } from "../settings.js";
import { filesUnder } from "../walk.js";

/** These can run nothing, so the replica has them, and Claude Code can find mistakes in them that are not known here. */
const INERT_FIELDS = ["name", "version", "description", "commands", "agents"];
const PATH_FIELDS = ["skills", "commands", "agents", "hooks", "mcpServers", "outputStyles", "lspServers"];

const paths = z.union([z.string().transform((path) => [path]), z.array(z.string())]).catch([]);
/** What a plugin's manifest, or its entry in a marketplace, declares. */
export const declared = z.object({
  name: z.string().catch(""),
  source: z.unknown().optional(),
  strict: z.boolean().catch(true),
  skills: paths,
  commands: paths,
});

/** With `isShared`, the plugin lies in the marketplace's own folder, and has only the skills that the entry lists. */
export interface MarketplaceEntry extends z.infer<typeof declared> {
  isShared: boolean;
}

/** `off` is given if something else keeps it from loading. */
export function readPlugin(root: string, entry: MarketplaceEntry | null, off: Cause | null): LoadedPlugin {
  const file = manifestPath(root, "plugin");
  const read = orFileError(() => readSettings(file));
  const notJson = read instanceof FileError ? read.diagnostic : isFile(file) && findStrictJsonError(file);
  const values = read instanceof FileError ? {} : read;
  const own = declared.parse(values);
  const name = own.name || entry?.name || basename(root);
  const listed = [...own.skills, ...(entry?.skills ?? [])];
  const isOneSkill = listed.length === 0 && !isFolder(join(root, "skills")) && isFile(join(root, SKILL_FILE));
  const usual = entry?.isShared && entry.skills.length > 0 ? [] : [isOneSkill ? "." : "skills"];
  const inPlugin = (given: readonly string[]): string[] =>
    given.map((path) => resolve(root, path)).filter((path) => isInside(root, path));
  const cause =
    off ??
    (notJson
      ? hiddenBy("manifest", notJson)
      : (causeOfTwoLists(file, own, entry) ?? causeOfField(file, values)));
  return {
    root,
    manifest: cause
      ? null
      : { name, ...pick(values, INERT_FIELDS), ...(listed.length > 0 && { skills: listed }) },
    folders: inPlugin([...usual, ...listed]).map((path) => ({
      path,
      scope: "plugin",
      plugin: name,
      depth: isFile(join(path, SKILL_FILE)) ? 0 : 1,
      ...(cause && { off: cause }),
    })),
    commands: inPlugin(["commands", ...own.commands]).flatMap((path) =>
      isFile(path) && isMarkdown(path) ? path : filesUnder(path, isMarkdown),
    ),
  };
}

export function isMarkdown(name: string): boolean {
  return name.endsWith(".md");
}

function causeOfTwoLists(
  file: string,
  own: z.infer<typeof declared>,
  entry: MarketplaceEntry | null,
): Cause | null {
  if (entry?.strict !== false || own.skills.length === 0 || entry.skills.length === 0) return null;
  return refusal(
    file,
    ["skills"],
    `its entry in the marketplace lists skills too, and has "strict": false`,
    "List them in one place.",
  );
}

function causeOfField(file: string, values: Record<string, unknown>): Cause | null {
  const { name, version } = values;
  if (name !== undefined && (typeof name !== "string" || !/^\S+$/.test(name)))
    return refusal(file, ["name"], "the name is empty or has a space", "Use lower-case letters and hyphens.");
  if (version !== undefined && typeof version !== "string")
    return refusal(file, ["version"], "the version is not text", "Put it in quotes.");
  for (const field of PATH_FIELDS) {
    for (const path of paths.parse(values[field])) {
      const shown = JSON.stringify(path);
      if (!/^(?:\.(?:\/|$)|https?:)/.test(path))
        return refusal(
          file,
          [field, path],
          `the path ${shown} does not start with "./"`,
          'Put "./" before it.',
        );
      if (field === "agents" && !isMarkdown(path))
        return refusal(file, [field, path], `${shown}, under "agents", is no .md file`, "List each file.");
    }
  }
  return null;
}

function refusal(file: string, keys: readonly string[], problem: string, cure: string): Cause {
  return hiddenBy("manifest", {
    ...originIn(file, ...keys.map((key) => JSON.stringify(key))),
    problem: `${problem}, so Claude Code refuses the whole plugin.`,
    cure,
  });
}
