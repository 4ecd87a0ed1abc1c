import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { faultTexts, reviewCases } from "../../core/case-review.js";
import { prepareCases, type TriggerCase } from "../../core/cases.js";
import { InputError } from "../../core/errors.js";
import { plural } from "../../core/text.js";
import { ownFormatText, ownRow } from "../../files/cases/own-format.js";
import { caseFolders } from "../../files/cases/plugin-eval-format.js";
import { isFile, isFolder, portablePath, shown } from "../../files/paths.js";
import type { SkillFile } from "../../files/skill-file.js";
import { entriesOf } from "../../files/survey.js";
import { checkWritable, readUtf8, writeText } from "../../files/text-file.js";
import { printable } from "../../report/terminal.js";
import type { ExportFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { shellWords } from "../next-steps.js";
import { Scope } from "../scope.js";

interface Suite {
  skill: SkillFile;
  cases: TriggerCase[];
}

/** One skill's export: its file or folder, and the text of every file in it. */
interface Export extends Suite {
  path: string;
  files: [path: string, text: string][];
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
    output.result({ format, skills }, () =>
      ownFormatText(first.cases).trimEnd().split("\n").map(printable).join("\n"),
    );
    return EXIT.done;
  }

  const isOneFile = format === "skill-creator" && /\.json$/i.test(to ?? "");
  if (isOneFile && second)
    throw new InputError(
      `--to ${to} is one file, and several skills have cases. Name one with --skill, or give a folder.`,
    );
  const exports = suites.map((suite): Export => {
    const name = basename(scope.cases.ownFolderOf(suite.skill));
    if (format === "plugin-eval")
      return pluginEvalExport(
        suite,
        resolve(to ?? join(pluginRootOf(suite.skill, scope), "evals", "triggers"), name),
      );
    const path = isOneFile ? resolve(to as string) : resolve(to as string, name, "triggers.json");
    return { ...suite, path, files: [[path, ownFormatText(suite.cases)]] };
  });
  write(exports, flags.force ?? false);

  const skills = exports.map(({ skill, path, cases }) => ({
    name: skill.name,
    path: portablePath(scope.finder.dir, path),
    cases: cases.map(ownRow),
  }));
  const roots =
    format === "plugin-eval" && to === undefined
      ? new Set(exports.map(({ skill }) => shown(pluginRootOf(skill, scope))))
      : [];
  const lines = [
    ...exports.map(
      ({ skill, path, cases }) => `Wrote ${plural(cases.length, "case")} of ${skill.name} to ${shown(path)}`,
    ),
    ...[...roots].map(
      (root) =>
        `To run them: ${shellWords("claude", "plugin", "eval", root, "--tag", "triggers", "--ablation", "none", "--no-publish")}`,
    ),
  ];
  output.result({ format, skills }, () => lines.map(printable).join("\n"));
  return EXIT.done;
}

/** `claude plugin eval` looks for cases in the evals folder of what it is pointed at. */
function pluginRootOf({ path }: SkillFile, { finder }: Scope): string {
  return finder.plugins.of(path)?.root ?? dirname(path);
}

function pluginEvalExport(suite: Suite, path: string): Export {
  const earlier = isFolder(path) ? entriesOf(path, () => {}).map(({ name }) => name) : [];
  const files = caseFolders(suite.skill, suite.cases, basename(path)).flatMap(
    ({ name, id, files: inFolder }) => {
      const folder = join(path, earlier.find((other) => other.endsWith(`-${id}`)) ?? name);
      return Object.entries(inFolder).map(([file, text]): [string, string] => [join(folder, file), text]);
    },
  );
  return { ...suite, path, files };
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
