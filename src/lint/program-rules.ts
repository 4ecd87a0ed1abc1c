// Rules for what differs between the programs, and shows in the skill's own files.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PROGRAMS, type ProgramName } from "../core/provider-names.js";
import { describeBuiltInName } from "../core/skills/built-ins.js";
import { fieldOf } from "../files/data/tree.js";
import { displayPath } from "../files/fs/paths.js";
import type { SkillFinder } from "../files/skills/finder.js";
import { installPlacesOf } from "../files/skills/program-folders.js";
import type { SkillFile } from "../files/skills/skill-file.js";
import { diagnoseHiddenByCommand, diagnoseReplacedCommand } from "../files/skills/slash-commands.js";
import { codexPolicyPathOf, findCodexManualOnly, isManualOnly } from "../files/skills/source.js";
import { groupBy } from "../util/group-by.js";
import { createFinding, type LintFinding, toFinding } from "./findings.js";

export function lintForPrograms(skill: SkillFile, finder: SkillFinder): LintFinding[] {
  const programs = intendedPrograms(skill, finder);
  const plugin = finder.plugins.pluginOf(skill.path);
  const commands = plugin
    ? [diagnoseHiddenByCommand(skill.path, plugin.root)]
    : finder.entryAt(skill.path).folders.map(diagnoseReplacedCommand);
  return [
    ...checkBuiltInName(skill, plugin ? programs.filter((program) => program !== "claude") : programs),
    ...commands.flatMap((found) => (found ? toFinding("command-name", [skill.name], found) : [])),
    ...checkManualOnly(skill, programs),
  ];
}

/** Those that the skill is installed or packaged for. One that is neither may go to any. */
export function intendedPrograms({ path }: SkillFile, finder: SkillFinder): readonly ProgramName[] {
  const installedFor = installPlacesOf(finder.entryAt(path).folders).flatMap(({ programs }) => programs);
  const plugin = finder.plugins.pluginOf(path);
  if (!plugin) return installedFor.length > 0 ? [...new Set(installedFor)] : PROGRAMS;
  const isForCodex = [codexPolicyPathOf(path), join(plugin.root, ".codex-plugin")].some(existsSync);
  return [...new Set<ProgramName>(["claude", ...(isForCodex ? (["codex"] as const) : []), ...installedFor])];
}

function checkBuiltInName(
  { name, path, frontmatter }: SkillFile,
  programs: readonly ProgramName[],
): LintFinding[] {
  // Claude Code goes by the folder's name.
  const byName = groupBy(programs, (program) => (program === "claude" ? basename(dirname(path)) : name));
  const problems = [...byName].flatMap(([listedAs, same]) => describeBuiltInName(same, listedAs) ?? []);
  if (problems.length === 0) return [];
  const origin = { file: displayPath(path), line: fieldOf(frontmatter.tree, "name")?.line ?? 1 };
  return [
    createFinding(
      "built-in-name",
      [name],
      origin,
      problems.join(" "),
      "Rename the skill, unless you mean that.",
    ),
  ];
}

/** Claude Code and Codex each have their own way to keep a skill from the model, and ignore the other's. */
function checkManualOnly(
  { name, path, frontmatter }: SkillFile,
  programs: readonly ProgramName[],
): LintFinding[] {
  const [inClaude, inCodex] = [isManualOnly(frontmatter.fields), findCodexManualOnly(path)];
  if (inClaude && !inCodex && programs.includes("codex"))
    return [
      createFinding(
        "manual-only",
        [name],
        { file: displayPath(path), line: fieldOf(frontmatter.tree, "disable-model-invocation")?.line ?? 1 },
        `Codex still offers ${name} to its model, since it ignores "disable-model-invocation".`,
        `Put "allow_implicit_invocation: false" under "policy:" in ${displayPath(codexPolicyPathOf(path))}.`,
      ),
    ];
  if (inCodex && !inClaude && programs.includes("claude"))
    return [
      createFinding(
        "manual-only",
        [name],
        inCodex,
        `Claude Code still offers ${name} to its model, since only Codex reads "allow_implicit_invocation".`,
        `Add "disable-model-invocation: true" to the frontmatter of ${displayPath(path)}.`,
      ),
    ];
  return [];
}
