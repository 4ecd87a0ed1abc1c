// `route`: which skill loads for one request.
import { z } from "zod";
import { type PreparedRoute, prepareRoutes } from "../app/commands/route.js";
import type { Context } from "../app/context.js";
import type { RouteFields } from "../core/schema/route.js";
import { PREVIEW_NOTICE } from "../report/model/format/preview.js";
import { toResult, withContext } from "./call.js";
import { parseOptions, parseRunOptions, parseSelection, text } from "./options.js";
import type { CommandResult, ProjectOptions, TrialOptions } from "./types.js";

export interface RouteOptions
  extends Omit<ProjectOptions, "cases">,
    Omit<TrialOptions, "threshold" | "seed" | "out" | "cache" | "cacheKey"> {
  /** The request, as a user would type it. */
  query: string;
  /** On "local", scores every skill of a large collection, and not only the likeliest. */
  exhaustive?: boolean;
}

export type RouteResult = CommandResult<"route"> & RouteFields;

const routeOptions = z.object({ query: text, skill: text.optional() });

/** Says which skill loads for a request, as `triggerfit route` does. It needs no cases, and saves nothing. */
export function route(options: RouteOptions): Promise<RouteResult> {
  return withContext(options, async (context) => {
    const result = toResult("route", await (await routeJob(options, context, false)).perform(), context);
    return result.rehearsal ? { ...result, warnings: [...result.warnings, PREVIEW_NOTICE] } : result;
  });
}

export async function routeJob(
  options: RouteOptions,
  context: Context,
  dryRun: boolean,
): Promise<PreparedRoute> {
  const { query } = parseOptions(routeOptions, options);
  const runOptions = parseRunOptions(options, parseSelection(options).selection, { dryRun });
  return (await prepareRoutes({ ...runOptions, query }, context)).routes[0] as PreparedRoute;
}
