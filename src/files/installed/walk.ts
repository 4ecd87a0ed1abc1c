import { realpathSync } from "node:fs";
import { join } from "node:path";
import { listEntries } from "../fs/list.js";
import { isFile, isFolder, isInside } from "../fs/paths.js";
import { isSkillFileName } from "../skills/skill-file.js";
import type { SkillsFolder } from "./set-up.js";

/** How far down to look, unless a program looks further. */
const MAX_DEPTH = 8;
const NEVER_READ = [".git", "node_modules", ".venv", "__pycache__"];

/** The files under `root` whose names are `wanted`, through links too. Unlike a scan, it obeys no ignore file. */
export function filesUnder(
  root: string,
  wanted: (name: string) => boolean,
  depth = MAX_DEPTH,
  unread: readonly string[] = NEVER_READ,
): string[] {
  if (!isFolder(root)) return [];
  const realRoot = realpathSync(root);
  const visited = new Set<string>();
  const visit = (folder: string, level: number): string[] => {
    const real = realpathSync(folder);
    // At the top, two links may lead to one skill, or to the repository itself. Further down, they could go on without end.
    if (level > 1 && (visited.has(real) || isInside(real, realRoot))) return [];
    visited.add(real);
    return listEntries(folder, () => {}).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (wanted(entry.name) && isFile(path)) return path;
      const goesOn = level < depth && !entry.isFile() && !unread.includes(entry.name) && isFolder(path);
      return goesOn ? visit(path, level + 1) : [];
    });
  };
  return visit(root, 0);
}

/** Every SKILL.md that a program finds in the folder, and those that lie a little too deep for it. */
export function skillFilesIn({ path, depth, unread }: SkillsFolder): string[] {
  return filesUnder(path, isSkillFileName, Math.max(depth, MAX_DEPTH), unread);
}
