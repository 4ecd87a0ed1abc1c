import { resolve } from "node:path";
import { InputError, parseInput } from "../../core/errors.js";
import type { Layer } from "../../core/layer-documents.js";
import { isApi } from "../../core/provider-names.js";
import { layerOptions } from "../../files/runs/layer-job.js";
import { flagName, type LayerFlags } from "../flags.js";
import type { Handler } from "../invocation.js";
import { optionsByAgent } from "../providers/choices.js";
import { performLayer } from "../runs/layer-execution.js";
import { outFolder, warnIfInsideSkill } from "../runs/out-folder.js";
import { Scope } from "../scope.js";

export function layerCommand(layer: Layer): Handler<LayerFlags> {
  return (flags, invocation) => {
    checkAgent(layer, flags);
    // Recorded calls may come from any model, and none is set up.
    const [chosen, ...others] = optionsByAgent(
      flags.recorded === undefined ? flags : { ...flags, agent: ["command"] },
    );
    if (others.length > 0)
      throw new InputError(`${layer} takes one agent and one model. Make a run for each.`);
    const options = parseInput(layerOptions, { ...flags, ...chosen, taskSeconds: flags.timeout }, flagName);
    const scope = new Scope(flags, invocation.output.warn);
    const inputs = {
      cwd: resolve(),
      dir: resolve(flags.dir),
      skill: flags.skill === undefined ? null : scope.skills()[0].path,
      cases: flags.recorded === undefined ? null : resolve(flags.recorded),
      siblings: (flags.siblings ?? []).map((path) => resolve(path)),
      exclude: flags.exclude ?? [],
      fixture: null,
      group: null,
    };
    const out = outFolder(flags.out);
    warnIfInsideSkill(out, invocation.output.warn);
    return performLayer({ layer, options, inputs }, { out, dryRun: flags.dryRun, scope }, invocation);
  };
}

/** A key in the environment, or a program on the PATH, chooses nothing. */
function checkAgent(layer: Layer, { agent: [first] = [], recorded }: LayerFlags): void {
  const name = first?.replace(/:.*/, "");
  if (layer === "behavior" && name !== "claude") {
    throw new InputError(
      "behavior has Claude Code do each task, which costs money or quota. Ask for that with --agent claude, and add --dry-run to see the price first.",
    );
  }
  if (layer === "calls" && recorded === undefined && !isApi(name)) {
    throw new InputError(
      "calls needs calls to score. Give --recorded FILE, which is free, or have a model make them with --agent anthropic or --agent openai.",
    );
  }
}
