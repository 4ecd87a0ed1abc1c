import { realpathSync } from "node:fs";
import { join } from "node:path";
import { listNames } from "../fs/list.js";
import { isFile, isFolder } from "../fs/paths.js";
import { isSkillFileName } from "../skills/skill-file.js";
import type { SkillsFolder } from "./set-up.js";

/** How far down to look, unless a program looks further. */
const MAX_DEPTH = 8;
const NEVER_READ = [".git", "node_modules"];

/** The files under `root` whose names are `wanted`, through links too. Unlike a scan, it obeys no ignore file. */
export function filesUnder(
  root: string,
  wanted: (name: string) => boolean,
  depth = MAX_DEPTH,
  unread: readonly string[] = NEVER_READ,
): string[] {
  const visit = (folder: string, above: readonly string[]): string[] => {
    const real = realpathSync(folder);
    if (above.includes(real)) return [];
    return listNames(folder).flatMap((name) => {
      const path = join(folder, name);
      if (wanted(name) && isFile(path)) return path;
      const goesOn = above.length < depth && !unread.includes(name) && isFolder(path);
      return goesOn ? visit(path, [...above, real]) : [];
    });
  };
  return isFolder(root) ? visit(root, []) : [];
}

/** Every SKILL.md that a program finds in the folder, and those that lie a little too deep for it. */
export function skillFilesIn({ path, depth, unread }: SkillsFolder): string[] {
  return filesUnder(path, isSkillFileName, Math.max(depth, MAX_DEPTH), unread);
}
