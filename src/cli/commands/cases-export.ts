import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { faultTexts, reviewCases } from "../../core/case-review.js";
import { prepareCases, type TriggerCase } from "../../core/cases.js";
import { InputError } from "../../core/errors.js";
import { plural, shellWords } from "../../core/text.js";
import { ownFormatText, ownRow } from "../../files/cases/own-format.js";
import { pluginEvalFiles, TAG, targetOf } from "../../files/cases/plugin-eval-format.js";
import { checkStaysIn } from "../../files/cases/saving.js";
import type { SkillFinder } from "../../files/discovery.js";
import { isFile, isFolder, isInside, portablePath, shown } from "../../files/paths.js";
import type { SkillFile } from "../../files/skill-file.js";
import { DATA_FILE } from "../../files/survey.js";
import { readUtf8 } from "../../files/text-file.js";
import { checkWritable, writeText } from "../../files/writing.js";
import type { Step } from "../../report/steps.js";
import { paragraph, printable } from "../../report/terminal.js";
import type { ExportFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { asArgument } from "../output/command-line.js";
import { Scope } from "../scope.js";

interface Suite {
  skill: SkillFile;
  cases: TriggerCase[];
}

/** One skill's export: its file or folder, and the text of every file in it. */
interface Export extends Suite {
  path: string;
  files: [path: string, text: string][];
  next: Step;
}

export async function casesExportCommand(flags: ExportFlags, { output }: Invocation): Promise<number> {
  const { format, to } = flags;
  const scope = new Scope(flags, output.warn);
  const suites = scope.skillsWithCases().map(({ skill, cases }): Suite => {
    const named = cases.flatMap(({ expectedSkill }) => expectedSkill ?? []);
    for (const text of faultTexts(skill.name, reviewCases(skill.name, cases, named))) output.warn(text);
    return { skill, cases: prepareCases(cases, named) };
  });
  const [first, second] = suites as [Suite, ...Suite[]];
  if (format === "skill-creator" && to === undefined) {
    if (second)
      throw new InputError(
        "Several skills have cases. Name one with --skill, or give --to a folder for them all.",
      );
    const skills = [{ name: first.skill.name, path: null, cases: first.cases.map(ownRow) }];
    // Standard output is the case file, so nothing may follow it.
    output.result(
      { format, skills },
      () => ownFormatText(first.cases).trimEnd().split("\n").map(printable).join("\n"),
      [],
    );
    return EXIT.done;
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
    const name = basename(scope.cases.ownFolderOf(suite.skill));
    if (format === "skill-creator") {
      const path = isOneFile ? resolve(to as string) : resolve(to as string, name, "triggers.json");
      return {
        ...suite,
        path,
        files: [[path, ownFormatText(suite.cases)]],
        next: skillCreatorStep(suite.skill, path),
      };
    }
    return forPluginEval(suite, name, to, scope.finder);
  });
  write(exports, flags.force ?? false);

  const skills = exports.map(({ skill, path, cases }) => ({
    name: skill.name,
    path: portablePath(scope.finder.dir, path),
    cases: cases.map(ownRow),
  }));
  const lines = exports.map(
    ({ skill, path, cases }) => `Wrote ${plural(cases.length, "case")} of ${skill.name} to ${shown(path)}`,
  );
  const steps = new Map(exports.map(({ next }) => [format === "plugin-eval" ? next.command : "", next]));
  output.result({ format, skills }, (terminal) => lines.map((line) => paragraph(terminal, line)).join("\n"), [
    ...steps.values(),
  ]);
  return EXIT.done;
}

function forPluginEval(suite: Suite, name: string, to: string | undefined, finder: SkillFinder): Export {
  const target = targetOf(suite.skill, finder);
  const evals = join(target.root, "evals");
  const path = resolve(to ?? join(evals, TAG), name);
  const files = pluginEvalFiles(suite.skill, suite.cases, path, target);
  if (to === undefined) {
    const project = finder.projectOf(suite.skill.path);
    // The plugin may lie above the folder that was searched.
    const bounds = isInside(project, target.root) ? project : target.root;
    for (const [file] of files) checkStaysIn(bounds, file, "--to");
  }
  const flags = ["--tag", TAG, "--ablation", "none", "--no-publish"];
  const purpose = isInside(evals, path)
    ? "To run them"
    : `To run them, add --eval-dir or move them under ${shown(evals)}`;
  const command = shellWords("claude", "plugin", "eval", asArgument(target.root), ...flags);
  return { ...suite, path, files, next: { purpose, command } };
}

function skillCreatorStep(skill: SkillFile, path: string): Step {
  const flags = ["--eval-set", path, "--skill-path", dirname(skill.path)];
  return {
    purpose: "To run them, in skill-creator's folder",
    command: shellWords("python", "-m", "scripts.run_eval", ...flags),
  };
}

/** Every file is checked before the first is written. */
function write(exports: readonly Export[], force: boolean): void {
  const shared = exports.find((one, index) => exports.findIndex(({ path }) => path === one.path) < index);
  if (shared)
    throw new InputError(
      `Several skills are named ${shared.skill.name}, and would share ${shown(shared.path)}. Export them one by one, with --skill.`,
    );
  const changed = exports
    .flatMap(({ files }) => files)
    .filter(([path, text]) => !isFile(path) || readUtf8(path) !== text);
  for (const [path] of changed) {
    if (existsSync(path) && !force)
      throw new InputError(
        `${shown(path)} exists, with other content. Choose another --to, or replace it with --force.`,
      );
    checkWritable(path);
  }
  for (const [path, text] of changed) writeText(path, text);
}
