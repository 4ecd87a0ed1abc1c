// Reads a case folder of `claude plugin eval`: prompt.md with graders/, case.yaml, or both.
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { FileError } from "../../core/remarks.js";
import { promptFileOf } from "../../files/cases/case-folder.js";
import { demandsOf } from "../../files/cases/graders.js";
import { checked, readTree } from "../../files/data/checked.js";
import { markdownAt } from "../../files/data/markdown.js";
import { fieldOf, type Tree } from "../../files/data/tree.js";
import { isFile, shown } from "../../files/paths.js";
import { listPaths } from "../../files/survey.js";
import { onlyKeys, text, unused, words } from "../schema-parts.js";
import { grader } from "./grader.js";
import type { Check, Task } from "./task.js";

const aboutCase = { name: words.optional(), plugins: z.array(text).optional() };
const execution = {
  model: text.optional(),
  max_turns: z.int().positive().optional(),
  timeout_seconds: z.number().positive().optional(),
  allowed_tools: z.array(text).optional(),
  append_system_prompt: z.string().optional(),
  env: z
    .record(z.string(), z.unknown())
    .refine((env) => Object.keys(env).every((name) => /^EVAL_[A-Z0-9_]*$/.test(name)), {
      error: "expected names that start with EVAL_",
    })
    .optional(),
};
const caseYaml = z.object({
  ...aboutCase,
  execution: z.looseObject({ ...execution, prompt: z.string().optional() }).default({}),
  context: z.looseObject({ scaffold_script: text.optional() }).default({}),
});
const promptHead = onlyKeys({
  ...aboutCase,
  ...execution,
  ...{ schema_version: unused, description: unused, tags: unused, runs: unused, expected_outcome: unused },
}).transform((given) => z.object({ ...aboutCase, ...execution }).parse(given));

interface CaseFolder extends Pick<Task, "name" | "prompt" | "execution" | "context" | "checks"> {
  /** The folders that it loads as plugins, and the skills that its graders expect to load. */
  plugins: string[];
  skillNames: string[];
}

/** Returns null for a case.yaml that belongs to another tool. */
export function readTaskFolder(folder: string): CaseFolder | null {
  const [yamlPath, promptPath] = [join(folder, "case.yaml"), join(folder, "prompt.md")];
  const tree = isFile(yamlPath) ? readTree(yamlPath) : undefined;
  const markdown = isFile(promptPath) ? markdownAt(promptPath) : undefined;
  if (!markdown && !fieldOf(tree, "schema_version") && !fieldOf(tree, "execution")) return null;
  const yaml = tree ? checked(caseYaml, tree, shown(yamlPath)) : caseYaml.parse({});
  const head = markdown?.head?.entries
    ? checked(promptHead, markdown.head, shown(promptPath))
    : promptHead.parse({});
  const { name = yaml.name ?? basename(folder), plugins = yaml.plugins ?? [], ...overrides } = head;
  const { prompt: inYaml, ...settings } = yaml.execution;
  const prompt = markdown?.body.trim() || inYaml?.trim();
  if (!prompt)
    throw new FileError(
      { file: shown(promptFileOf(folder)), line: 1 },
      "this case has no prompt.",
      "Add one.",
    );

  const graders = [
    ...(fieldOf(tree, "graders")?.items ?? []).map((item) => ({ tree: item, path: yamlPath })),
    ...graderFiles(join(folder, "graders")),
  ];
  const { allowed_tools: tools = [], ...rest } = { ...settings, ...overrides };
  return {
    name,
    prompt,
    execution: { ...rest, allowed_tools: tools },
    context: yaml.context,
    checks: graders.map(({ tree, path }): Check => {
      const read = checked(grader, tree, shown(path));
      return { name: read.name ?? (path === yamlPath ? read.type : basename(path, ".md")), grader: read };
    }),
    plugins: plugins.map((plugin) => resolve(folder, plugin)),
    skillNames: graders.flatMap((one) =>
      demandsOf(one.tree).flatMap(({ names, loads }) => (loads ? names : [])),
    ),
  };
}

/** The Markdown body of a grader's file is its criteria or its pattern. */
function graderFiles(folder: string): { tree: Tree; path: string }[] {
  return listPaths(folder)
    .filter((path) => path.endsWith(".md") && basename(path) !== "README.md" && isFile(path))
    .flatMap((path) => {
      const { head, body } = markdownAt(path);
      if (!head?.entries)
        throw new FileError(
          { file: shown(path), line: 1 },
          "this grader has no frontmatter.",
          'Start it with "type: llm" between two "---" lines.',
        );
      const key = fieldOf(head, "type")?.value === "regex" ? "pattern" : "criteria";
      const takesBody = ["regex", "llm", "baseline"].includes(String(fieldOf(head, "type")?.value));
      if (takesBody && body.trim() && !fieldOf(head, key))
        head.entries.push([key, { line: head.line, start: 0, end: 0, value: body.trim() }]);
      return { tree: head, path };
    });
}
