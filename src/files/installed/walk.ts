import { realpathSync } from "node:fs";
import { join } from "node:path";
import { listNames } from "../fs/list.js";
import { isFile, isFolder } from "../fs/paths.js";

/** No program looks further down than this. */
const MAX_DEPTH = 8;
const NEVER_READ = [".git", "node_modules"];

/** The files under `root` whose names are `wanted`, through links too. Unlike a scan, it obeys no ignore file. */
export function filesUnder(root: string, wanted: (name: string) => boolean, depth = MAX_DEPTH): string[] {
  const visit = (folder: string, above: readonly string[]): string[] => {
    const real = realpathSync(folder);
    if (above.includes(real)) return [];
    return listNames(folder).flatMap((name) => {
      const path = join(folder, name);
      if (wanted(name) && isFile(path)) return path;
      const goesOn = above.length < depth && !NEVER_READ.includes(name) && isFolder(path);
      return goesOn ? visit(path, [...above, real]) : [];
    });
  };
  return isFolder(root) ? visit(root, []) : [];
}
