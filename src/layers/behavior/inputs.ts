import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { FileError, type Origin } from "../../core/remarks.js";
import { excerpt } from "../../core/text.js";
import { folderName, isInside, portablePath, staysIn } from "../../files/paths.js";
import type { Task } from "./task.js";

/**
 * Looks for each file in `bases`, in order.
 * A case comes with a cloned repository, so it may not send a file from outside `project` to a model.
 */
export function resolveInputs(
  names: readonly string[],
  bases: readonly string[],
  project: string,
  origin: Origin,
): Pick<Task, "inputs" | "unusable"> {
  const inputs: Task["inputs"] = [];
  for (const name of names) {
    const base = bases.find((folder) => existsSync(resolve(folder, name)));
    if (base === undefined)
      return {
        inputs: [],
        unusable: `there is no file ${excerpt(name, 120)} in ${folderName(bases[0] as string)}`,
      };
    const from = resolve(base, name);
    if (!staysIn(project, from))
      throw new FileError(
        origin,
        `${excerpt(name, 120)} lies outside ${folderName(project)}.`,
        "Copy it in.",
      );
    inputs.push({ from, to: portablePath(isInside(base, from) ? base : dirname(from), from) });
  }
  return { inputs };
}
