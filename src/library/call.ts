// What every function of the library does around its command.
import { setMaxListeners } from "node:events";
import { z } from "zod";
import { Context } from "../app/context.js";
import { SCHEMA_VERSION } from "../core/schema/documents.js";
import type { RunEvent } from "../core/schema/events.js";
import { functionAgent, functionDrafter, functionProposer } from "./functions.js";
import { callable, parseOptions, text } from "./options.js";
import type { CommandResult, CommonOptions, RewriteOptions, TrialOptions } from "./types.js";

const commonOptions = z.object({
  onEvent: callable.optional(),
  signal: z.instanceof(AbortSignal).optional(),
  env: z.custom((value) => typeof value === "object" && value !== null, "expected an object").optional(),
  cacheKey: text.optional(),
  // Ignoring it would spend what the program meant only to price.
  dryRun: z.literal(false, "for a plan, call dryRun(optimize, options) or the like").optional(),
});

type CallOptions = CommonOptions &
  Partial<Pick<TrialOptions, "agent" | "cacheKey">> &
  Pick<RewriteOptions, "proposer" | "drafter">;

export async function withContext<Result>(
  options: CallOptions,
  command: (context: Context) => Result | Promise<Result>,
): Promise<Result> {
  parseOptions(commonOptions, options);
  const { agent, proposer, drafter, cacheKey, onEvent, signal, env = process.env } = options;
  const controller = new AbortController();
  const abort = (): void => controller.abort(signal?.reason);
  // One call may make a run for every skill, and each listens.
  setMaxListeners(0, controller.signal);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);

  const listenerErrors: unknown[] = [];
  // Thrown on from the listener, an error would leave trials running. So the run is stopped and saved first.
  const stopFor = (error: unknown): void => {
    listenerErrors.push(error);
    controller.abort(error);
  };
  const emit = (event: RunEvent): void => {
    if (!onEvent || listenerErrors.length > 0) return;
    try {
      // A copy, since the run goes on using what the event holds. An async listener is not waited for.
      Promise.resolve(onEvent.call(options, structuredClone(event))).catch(stopFor);
    } catch (error) {
      stopFor(error);
    }
  };
  const custom = {
    agent: typeof agent === "function" ? functionAgent(agent, cacheKey, options) : undefined,
    proposer: typeof proposer === "function" ? functionProposer(proposer.bind(options)) : undefined,
    drafter: typeof drafter === "function" ? functionDrafter(drafter.bind(options)) : undefined,
  };
  try {
    const result = await command(new Context({ env, signal: controller.signal, onEvent: emit, custom }));
    if (listenerErrors.length > 0) throw listenerErrors[0];
    return result;
  } finally {
    signal?.removeEventListener("abort", abort);
    // This also ends the embedding model's threads.
    controller.abort();
  }
}

/** The document that the command prints with --json. */
export function toResult<Kind extends string, Fields extends object>(
  kind: Kind,
  fields: Fields,
  context: Context,
): CommandResult<Kind> & Fields {
  return { schemaVersion: SCHEMA_VERSION, kind, warnings: context.warnings.list, ...fields };
}
