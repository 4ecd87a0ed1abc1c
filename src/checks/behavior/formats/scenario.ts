// Reads scenarios. A scenario is a Markdown file with a project's context and a task.
import { basename, dirname } from "node:path";
import { z } from "zod";
import { FileError } from "../../../core/diagnostics.js";
import { readMarkdown } from "../../../files/data/markdown.js";
import { fieldOf } from "../../../files/data/tree.js";
import { validateTree } from "../../../files/data/validate.js";
import { listPaths } from "../../../files/fs/list.js";
import { displayPath, isFile } from "../../../files/fs/paths.js";
import { oneOrMore, onlyKeys, text } from "../../schema-parts.js";
import { type BehaviorTask, DEFAULT_EXECUTION } from "../task.js";
import { readBehaviors, toChecks } from "./behaviors-file.js";

const TASK_HEADING = /^#{1,3}[ \t]+(?:the[ \t]+)?task[ \t]*:?[ \t]*$/im;
const TITLE = /^\s*#[ \t].*\n/;

const scenarioFrontmatter = onlyKeys({
  skill: text.optional(),
  load: z.boolean().default(false),
  files: oneOrMore(text).default([]),
  max_turns: z.int().positive().max(200).optional(),
  timeout_seconds: z.int().positive().max(3600).optional(),
});

export interface Scenario extends Omit<BehaviorTask, "file" | "skills" | "inputs"> {
  skill: string | undefined;
  files: string[];
  lineOf(key: string): number;
}

/** Reads all the scenarios beside a behaviors.yaml. */
export function readScenarios(behaviorsPath: string): Scenario[] {
  const folder = dirname(behaviorsPath);
  const paths = listPaths(folder).filter(
    (path) => path.endsWith(".md") && !/^(?:README|SKILL)\.md$/i.test(basename(path)) && isFile(path),
  );
  if (paths.length === 0)
    throw new FileError(
      { file: displayPath(behaviorsPath), line: 1 },
      "there is no scenario beside it.",
      "Add a Markdown file with a task.",
    );
  const behaviorsOf = readBehaviors(
    behaviorsPath,
    paths.map((path) => basename(path, ".md")),
  );

  return paths.map((path) => {
    const { frontmatter: tree, body } = readMarkdown(path);
    const { skill, load, files, ...limits } =
      tree && tree.items?.length !== 0
        ? validateTree(scenarioFrontmatter, tree, displayPath(path))
        : scenarioFrontmatter.parse({});
    const heading = TASK_HEADING.exec(body);
    // Drop the title, since it may give away what is tested.
    const context = heading ? body.slice(0, heading.index).replace(TITLE, "").trim() : "";
    const prompt = (heading ? body.slice(heading.index + heading[0].length) : body.replace(TITLE, "")).trim();
    if (!prompt)
      throw new FileError(
        { file: displayPath(path), line: 1 },
        "this scenario has no task.",
        'Write one under "## Task".',
      );
    const stem = basename(path, ".md");
    return {
      name: stem === "scenario" ? basename(folder) : stem,
      path,
      skill,
      files,
      lineOf: (key) => fieldOf(tree, key)?.line ?? 1,
      prompt,
      loadsSkill: load,
      execution: { ...DEFAULT_EXECUTION, ...limits, ...(context && { append_system_prompt: context }) },
      context: {},
      checks: behaviorsOf(stem).flatMap((behavior) =>
        toChecks(behavior, [context, prompt].join("\n\n").trim()),
      ),
    };
  });
}
