// The fields of `route`. Fields may be added, never removed.
import { z } from "zod";
import { installedPlace } from "../skills/installed.js";
import { count } from "./common.js";
import { runHeader, usage } from "./documents.js";
import { ending, trace } from "./trial.js";

const rankedSkill = z.object({
  name: z.string(),
  score: z.number(),
  bar: z.number().describe("The score that it needs to load, which rises with its best rival's."),
});

const loadedSkill = z.object({
  name: z.string(),
  trials: count.describe("How many trials loaded it."),
  path: z.string().nullable().describe("Its SKILL.md. Null for a skill that was not on offer."),
  scope: installedPlace.shape.scope.nullable().describe("Null unless --installed has added it."),
  plugin: installedPlace.shape.plugin,
  builtIn: z.boolean().describe("Whether it is one of the program's own skills."),
});

export const routeFields = runHeader
  .pick({ status: true, stoppedBy: true, agent: true, rehearsal: true, installed: true, usage: true })
  .extend({
    query: z.string().describe("The request."),
    skill: z.string().nullable().describe("The skill that --skill asked about."),
    offered: z.array(z.string()).describe("The skills that the agent was offered."),
    loaded: z.array(z.string()).describe("The skills that loaded in any trial, the most often first."),
    skills: z.array(loadedSkill).describe("For each of `loaded`, how often it loaded and where it lives."),
    trials: z.array(z.array(z.string()).readonly()).describe("What each scored trial loaded, in order."),
    endedBy: z.array(ending.nullable()).describe("For each of `trials`, how it ended, if that is known."),
    traces: z.array(trace.nullable()).describe("For each of `trials`, the model's first steps, if known."),
    unscored: count.describe("The trials that failed or never ran. They are not in `trials`."),
    lastError: z.string().nullable().describe("Why the last attempt that failed did so."),
    ranking: z.array(rankedSkill).nullable().describe("On the local agent, best first. Otherwise null."),
    floor: z.number().nullable().describe("With `ranking`, the score below which no skill ever loads."),
    unranked: count.describe("The skills that were too far from the request to be scored."),
  });

export const routesFields = z.object({ usage, runs: z.array(routeFields).describe("One for each agent.") });

export type RouteFields = z.infer<typeof routeFields>;
export interface Ranking {
  ranking: z.infer<typeof rankedSkill>[];
  floor: number;
  unranked: number;
}
