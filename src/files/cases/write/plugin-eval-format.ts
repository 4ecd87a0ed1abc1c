// Writes cases as the case folders of `claude plugin eval`.
import { basename, dirname, join } from "node:path";
import { caseId, type TriggerCase } from "../../../core/cases/case.js";
import { listNames } from "../../fs/list.js";
import { isFile, isInside, portablePath } from "../../fs/paths.js";
import type { SkillFinder } from "../../skills/finder.js";
import { manifestPath } from "../../skills/plugins.js";
import type { SkillFile } from "../../skills/skill-file.js";

export const EXPORT_TAG = "triggers";

interface PluginEvalTarget {
  /** The folder to run `claude plugin eval` on. It looks for cases in the evals folder there. */
  root: string;
  /** The folders that it must load as plugins, so that the skill is offered with its siblings. */
  plugins: string[];
}

export function findEvalTarget({ path }: SkillFile, finder: SkillFinder): PluginEvalTarget {
  const plugin = finder.plugins.pluginOf(path)?.root;
  if (plugin && isFile(manifestPath(plugin, "plugin"))) return { root: plugin, plugins: [plugin] };
  const root = finder.collectionRootOf(path);
  // Without a manifest, a folder counts as a plugin if it has skills/ or is itself a skill.
  if (dirname(dirname(path)) === join(root, "skills")) return { root, plugins: [root] };
  const folders = finder.entriesInstalledWith(path).map((entry) => dirname(entry.path));
  return { root, plugins: folders.filter((folder) => isInside(root, folder)) };
}

/** The path and text of each file to write under `folder`. A case that was exported before keeps its folder. */
export function formatCaseFolders(
  skill: SkillFile,
  cases: readonly TriggerCase[],
  folder: string,
  { plugins }: PluginEvalTarget,
): [string, string][] {
  const existing = listNames(folder);
  const digits = Math.max(3, String(cases.length).length);
  return cases.flatMap((item, index): [string, string][] => {
    const id = caseId(item).slice(0, 8);
    const newName = `${basename(folder)}-${String(index + 1).padStart(digits, "0")}-${id}`;
    const caseFolder = join(folder, existing.find((name) => name.endsWith(`-${id}`)) ?? newName);
    return [
      [
        join(caseFolder, "prompt.md"),
        formatPrompt(
          item,
          plugins.map((plugin) => portablePath(caseFolder, plugin)),
        ),
      ],
      [join(caseFolder, "graders", "skill.md"), formatGrader(skill, item.shouldTrigger)],
    ];
  });
}

export function isExportedFolder(path: string): boolean {
  return basename(path).replace(/-\d{3,}-[\da-f]{8}$/, "/") === `${basename(dirname(path))}/`;
}

function formatPrompt(
  { query, expectedSkill, split, modelLabelled }: TriggerCase,
  plugins: readonly string[],
): string {
  // `claude plugin eval` refuses unknown keys, so our own fields go in tags.
  const tags = [
    EXPORT_TAG,
    expectedSkill && `expects:${expectedSkill}`,
    split && `split:${split}`,
    modelLabelled && "model-labelled",
  ];
  return `---
tags: ${JSON.stringify(tags.filter(Boolean))}
plugins: ${JSON.stringify(plugins)}
allowed_tools: [Read, Glob, Grep, Skill]
---

${query}
`;
}

function formatGrader({ path, name }: SkillFile, shouldTrigger: boolean): string {
  // Claude Code accepts the folder's name or the skill's name, with or without a `plugin:` prefix.
  const names = [...new Set([basename(dirname(path)), name])].map((one) =>
    JSON.stringify(one)
      .slice(1, -1)
      .replace(/[\\^$.*+?()[\]{}|':]/g, "\\$&"),
  );
  const pattern = `"skill"\\s*:\\s*"(?:[^":]+:)?${names.length > 1 ? `(?:${names.join("|")})` : names[0]}"`;
  return `---
type: tool_used
tool: Skill
input_match: '${pattern.replaceAll("'", "''")}'
${shouldTrigger ? "min: 1" : "min: 0\nmax: 0"}
---
`;
}
