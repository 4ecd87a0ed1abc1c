import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { FileError, type Origin } from "../../../core/diagnostics.js";
import { displayFolder, isInside, portablePath, resolvesInside } from "../../../files/fs/paths.js";
import { excerpt } from "../../../util/text.js";
import type { BehaviorTask } from "../task.js";

/**
 * Looks for each file in `bases`, in order.
 * A case comes with a cloned repository, so it may not send a file from outside `project` to a model.
 */
export function resolveInputs(
  names: readonly string[],
  bases: readonly string[],
  project: string,
  origin: Origin,
): Pick<BehaviorTask, "inputs" | "unusable"> {
  const inputs: BehaviorTask["inputs"] = [];
  for (const name of names) {
    const base = bases.find((folder) => existsSync(resolve(folder, name)));
    if (base === undefined)
      return {
        inputs: [],
        unusable: `there is no file ${excerpt(name, 120)} in ${displayFolder(bases[0] as string)}`,
      };
    const from = resolve(base, name);
    if (!resolvesInside(project, from))
      throw new FileError(
        origin,
        `${excerpt(name, 120)} lies outside ${displayFolder(project)}.`,
        "Copy it in.",
      );
    inputs.push({ from, to: portablePath(isInside(base, from) ? base : dirname(from), from) });
  }
  return { inputs };
}
