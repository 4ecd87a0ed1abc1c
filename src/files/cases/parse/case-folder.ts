// Reads a case folder of `claude plugin eval` as a trigger case.
import { basename, join } from "node:path";
import { readMarkdown } from "../../data/markdown.js";
import { fieldOf, type Tree, type TreeField } from "../../data/tree.js";
import { parseYaml } from "../../data/yaml.js";
import { listPaths } from "../../fs/list.js";
import { displayPath, isFile } from "../../fs/paths.js";
import { readText } from "../../fs/text-file.js";

/** The file that messages name for a case folder. */
export function promptFileOf(folder: string): string {
  return [join(folder, "prompt.md")].find(isFile) ?? join(folder, "case.yaml");
}

/** Reads the folder as a list with one row. */
export function readCaseFolder(folder: string): Tree {
  const position = { line: 1, start: 0, end: 0 };
  const [yamlPath, promptPath, gradersPath] = [
    join(folder, "case.yaml"),
    join(folder, "prompt.md"),
    join(folder, "graders"),
  ];
  const yaml = isFile(yamlPath) ? parseYaml(readText(yamlPath), displayPath(yamlPath)) : undefined;
  if (yaml?.items?.length) return yaml;
  const prompt = isFile(promptPath) ? readMarkdown(promptPath) : undefined;
  const graders = listPaths(gradersPath)
    .filter((path) => basename(path).endsWith(".md") && isFile(path))
    .flatMap((path) => readMarkdown(path).frontmatter ?? []);
  const fields: Record<string, Tree | undefined> = {
    prompt: prompt?.body.trim()
      ? { ...position, value: prompt.body }
      : fieldOf(fieldOf(yaml, "execution"), "prompt"),
    tags: fieldOf(prompt?.frontmatter, "tags") ?? fieldOf(yaml, "tags"),
    graders: { ...position, items: [...(fieldOf(yaml, "graders")?.items ?? []), ...graders] },
  };
  const entries = Object.entries(fields).flatMap(([key, tree]): TreeField[] => (tree ? [[key, tree]] : []));
  return { ...position, items: [{ ...position, entries }] };
}
