import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { prepareCases, type TriggerCase } from "../../core/cases/case.js";
import { formatCaseProblems, reviewCases } from "../../core/cases/review.js";
import { InputError } from "../../core/errors.js";
import type { ExportFields } from "../../core/schema/command-documents.js";
import { checkInsideProject } from "../../files/cases/write/destination.js";
import { formatCases, toOwnRow } from "../../files/cases/write/own-format.js";
import { EXPORT_TAG, findEvalTarget, formatCaseFolders } from "../../files/cases/write/plugin-eval-format.js";
import { DATA_FILE } from "../../files/fs/list.js";
import { displayPath, isFile, isFolder, isInside, portablePath } from "../../files/fs/paths.js";
import { readUtf8 } from "../../files/fs/text-file.js";
import { checkWritable, writeText } from "../../files/fs/write.js";
import type { SkillFinder } from "../../files/skills/finder.js";
import type { SkillFile } from "../../files/skills/skill-file.js";
import type { NextStep } from "../../report/terminal/messages.js";
import { quoteForShell } from "../../util/text.js";
import { asArgument } from "../command-line.js";
import type { Context } from "../context.js";
import type { Selection } from "../options.js";
import { Project } from "../project.js";

interface Suite {
  skill: SkillFile;
  cases: TriggerCase[];
}

/** One skill's export: its file or folder, and the text of every file in it. */
interface Export extends Suite {
  path: string;
  files: [path: string, text: string][];
  next: NextStep;
}

export interface ExportOptions {
  selection: Selection;
  format: ExportFields["format"];
  to: string | undefined;
  force: boolean;
}

interface Exported {
  fields: ExportFields;
  /** The case file's text, if it was not written. */
  text: string | null;
  written: Export[];
}

export function exportProjectCases(
  { selection, format, to, force }: ExportOptions,
  context: Context,
): Exported {
  const project = new Project(selection, context);
  const suites = project.skillsWithCases().map(({ skill, cases }): Suite => {
    const named = cases.flatMap(({ expectedSkill }) => expectedSkill ?? []);
    for (const text of formatCaseProblems(skill.name, reviewCases(skill.name, cases, named)))
      context.warn(text);
    return { skill, cases: prepareCases(cases, named) };
  });
  const [first, second] = suites as [Suite, ...Suite[]];
  if (format === "skill-creator" && to === undefined) {
    if (second)
      throw new InputError(
        "Several skills have cases. Name one with --skill, or give --to a folder for them all.",
      );
    const skills = [{ name: first.skill.name, path: null, cases: first.cases.map(toOwnRow) }];
    return { fields: { format, skills }, text: formatCases(first.cases), written: [] };
  }

  const isOneFile = format === "skill-creator" && /\.json$/i.test(to ?? "");
  if (to !== undefined && !isOneFile && DATA_FILE.test(to) && !isFolder(to)) {
    const wanted = format === "skill-creator" ? "a .json file or a folder" : "a folder";
    throw new InputError(`--to ${to}: the ${format} format is not written to such a file. Name ${wanted}.`);
  }
  if (isOneFile && second)
    throw new InputError(
      `--to ${to} is one file, and several skills have cases. Name one with --skill, or give a folder.`,
    );
  const exports = suites.map((suite): Export => {
    const name = basename(project.cases.evalsFolderOf(suite.skill));
    if (format === "skill-creator") {
      const path = isOneFile ? resolve(to as string) : resolve(to as string, name, "triggers.json");
      return {
        ...suite,
        path,
        files: [[path, formatCases(suite.cases)]],
        next: skillCreatorStep(suite.skill, path),
      };
    }
    return forPluginEval(suite, name, to, project.finder);
  });
  writeExports(exports, force);

  const skills = exports.map(({ skill, path, cases }) => ({
    name: skill.name,
    path: portablePath(project.finder.dir, path),
    cases: cases.map(toOwnRow),
  }));
  return { fields: { format, skills }, text: null, written: exports };
}

function forPluginEval(suite: Suite, name: string, to: string | undefined, finder: SkillFinder): Export {
  const target = findEvalTarget(suite.skill, finder);
  const evals = join(target.root, "evals");
  const path = resolve(to ?? join(evals, EXPORT_TAG), name);
  const files = formatCaseFolders(suite.skill, suite.cases, path, target);
  if (to === undefined) {
    const project = finder.projectRootOf(suite.skill.path);
    // The plugin may lie above the folder that was searched.
    const bounds = isInside(project, target.root) ? project : target.root;
    for (const [file] of files) checkInsideProject(bounds, file, "--to");
  }
  const flags = ["--tag", EXPORT_TAG, "--ablation", "none", "--no-publish"];
  const purpose = isInside(evals, path)
    ? "To run them"
    : `To run them, add --eval-dir or move them under ${displayPath(evals)}`;
  const command = quoteForShell("claude", "plugin", "eval", asArgument(target.root), ...flags);
  return { ...suite, path, files, next: { purpose, command } };
}

function skillCreatorStep(skill: SkillFile, path: string): NextStep {
  const flags = ["--eval-set", path, "--skill-path", dirname(skill.path)];
  return {
    purpose: "To run them, in skill-creator's folder",
    command: quoteForShell("python", "-m", "scripts.run_eval", ...flags),
  };
}

/** Every file is checked before the first is written. */
function writeExports(exports: readonly Export[], force: boolean): void {
  const shared = exports.find((one, index) => exports.findIndex(({ path }) => path === one.path) < index);
  if (shared)
    throw new InputError(
      `Several skills are named ${shared.skill.name}, and would share ${displayPath(shared.path)}. Export them one by one, with --skill.`,
    );
  const changed = exports
    .flatMap(({ files }) => files)
    .filter(([path, text]) => !isFile(path) || readUtf8(path) !== text);
  for (const [path] of changed) {
    if (existsSync(path) && !force)
      throw new InputError(
        `${displayPath(path)} exists, with other content. Choose another --to, or replace it with --force.`,
      );
    checkWritable(path);
  }
  for (const [path, text] of changed) writeText(path, text);
}
