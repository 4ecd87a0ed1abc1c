import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { FatalAgentError, messageOf } from "../../core/errors.js";
import type { Agent, Router } from "../../core/ports.js";
import { CURRENT_ROUTING, localFingerprint, type RoutingName } from "../../core/routings.js";
import { CALIBRATIONS } from "./calibration.js";
import { createEmbedder, ModelStoppedError } from "./embedder.js";
import { listedSkills, localListing } from "./listing.js";
import {
  checksumOf,
  filesFromFolder,
  filesFromHub,
  HUB_MODEL,
  type HubOptions,
  hasHubWeights,
  isHubModel,
} from "./model-files.js";
import { createRouter } from "./router.js";
import { runtimeLooksFit } from "./runtime.js";

const KEYWORDS = "keywords";

export interface LocalModel {
  name: string;
  routing: RoutingName;
  route: Router;
  /** Stands for the model's files. */
  checksum: string;
  warning: string | null;
  /** Why the model that was asked for is not this one, with the cure. */
  failure?: string;
}

/** `model` is a folder, "keywords", or by default the hub's model. It falls back to keywords, with a warning. */
export async function loadLocalModel(
  model: string | undefined,
  hub: HubOptions,
  cwd = ".",
  routing: RoutingName = CURRENT_ROUTING,
): Promise<LocalModel> {
  const name = model ?? HUB_MODEL;
  if (name === KEYWORDS) return keywordModel(name, routing);
  try {
    const files = name === HUB_MODEL ? await filesFromHub(hub) : await filesFromFolder(resolve(cwd, name));
    const embed = createEmbedder(files, hub.signal);
    // The pinned files are known to run, so a run that has every trial in the cache never starts the model.
    if (!isHubModel(files) || !runtimeLooksFit()) await embed("A first text shows whether the model runs.");
    const warning = hasHubWeights(files)
      ? null
      : `The local agent's thresholds were chosen for ${HUB_MODEL}, and may not suit ${name}.`;
    return { name, routing, route: createRouter(embed, routing), checksum: checksumOf(files), warning };
  } catch (error) {
    hub.signal.throwIfAborted();
    const failure = `the embedding model ${name} could not be loaded (${messageOf(error)}). Give --model a folder with a copy of ${HUB_MODEL}, or let it download.`;
    return {
      ...keywordModel(KEYWORDS, routing),
      warning: `Going on with keywords alone, since ${failure}`,
      failure,
    };
  }
}

/** It routes by keywords. Under another name it serves a dry run, which must download nothing. */
export function keywordModel(name: string | undefined, routing: RoutingName): LocalModel {
  return {
    name: name ?? HUB_MODEL,
    routing,
    route: createRouter(null, routing),
    checksum: "",
    warning: null,
  };
}

export function localAgent({ name, routing, route, checksum }: LocalModel): Agent {
  return {
    name: "local",
    model: name,
    rehearsal: true,
    routing,
    paid: false,
    stopsAtTarget: false,
    fingerprint: localFingerprint(routing, checksum),
    priceOfTrial: () => 0,
    listing: async (skills) => localListing(skills),
    trial:
      ({ query, skills: offered }) =>
      async () => {
        const skills = listedSkills(offered);
        // Lets Ctrl-C in between trials that never wait for anything.
        await setImmediate();
        const margins = await route(query, skills).catch((error: unknown) => {
          if (!(error instanceof ModelStoppedError)) throw error;
          throw new FatalAgentError(
            `the embedding model does not run (${error.message}). --model keywords needs none.`,
          );
        });
        const loaded = skills
          .map((skill, index) => ({ name: skill.name, margin: margins[index] ?? -1 }))
          .filter(({ margin }) => margin >= 0)
          .sort((a, b) => b.margin - a.margin)
          .slice(0, CALIBRATIONS[routing].mostLoaded)
          .map((skill) => skill.name);
        return { loaded };
      },
  };
}
