import { setImmediate } from "node:timers/promises";
import { messageOf } from "../../core/errors.js";
import type { Agent, Router } from "../../core/ports.js";
import { filesFromFolder, filesFromHub, HUB_MODEL, type Hub, isHubModel } from "./model-files.js";
import { createRouter } from "./router.js";

const KEYWORDS = "keywords";

export interface LocalModel {
  name: string;
  route: Router;
  warning: string | null;
}

/** `model` is a folder, "keywords", or by default the hub's model. It falls back to keywords, with a warning. */
export async function loadLocalModel(model: string | undefined, hub: Hub): Promise<LocalModel> {
  const name = model ?? HUB_MODEL;
  if (name === KEYWORDS) return { name, route: createRouter(null), warning: null };
  try {
    const files = name === HUB_MODEL ? await filesFromHub(hub) : await filesFromFolder(name);
    const { createEmbedder } = await import("./embedder.js");
    const embed = await createEmbedder(files);
    await embed("A first text shows whether the model runs.");
    const warning =
      name === HUB_MODEL || isHubModel(files)
        ? null
        : `The local agent's thresholds were chosen for ${HUB_MODEL}, and may not suit ${name}.`;
    return { name, route: createRouter(embed), warning };
  } catch (error) {
    hub.signal.throwIfAborted();
    return {
      name: KEYWORDS,
      route: createRouter(null),
      warning: `Going on with keywords alone, since the embedding model ${name} could not be loaded (${messageOf(error)}). Give --model a folder with a copy of ${HUB_MODEL}, or let it download.`,
    };
  }
}

export function localAgent({ name, route }: LocalModel): Agent {
  return {
    name: "local",
    model: name,
    rehearsal: true,
    async trial({ query, skills }) {
      // Lets Ctrl-C in between trials that never wait for anything.
      await setImmediate();
      const margins = await route(query, skills);
      return skills
        .map((skill, index) => ({ name: skill.name, margin: margins[index] ?? -1 }))
        .filter(({ margin }) => margin >= 0)
        .sort((a, b) => b.margin - a.margin)
        .map((skill) => skill.name);
    },
  };
}
