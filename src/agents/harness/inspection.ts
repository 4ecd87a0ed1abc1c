// What can be learnt about an agent's program at no cost.
import { FatalAgentError, InputError } from "../../core/errors.js";
import type { ProviderStatus } from "../../core/ports.js";
import { excerpt } from "../../util/text.js";
import { listPriceOf, type Price } from "../prices.js";
import type { StagedSkill } from "./adapter.js";
import { type CapturedRequest, captureRequest } from "./capture.js";
import type { Pricing } from "./cost-guard.js";
import type { Harness } from "./harness.js";

const STARTUP_SECONDS = 90;

interface Inspection {
  status: ProviderStatus;
  capture: CapturedRequest | Error;
  model: string | null;
  pricing: Pricing;
}

export interface CostOptions {
  price: Price | null;
  capped: boolean;
}

export async function inspect(
  harness: Harness,
  skills: readonly StagedSkill[],
  costOptions: CostOptions,
  signal: AbortSignal,
): Promise<Inspection> {
  const { adapter, options } = harness;
  const [printed, login, capture] = await withStartupTimeout(harness, signal, (deadline) => {
    const ask = (args: string[]): Promise<string> => harness.ask(args, deadline);
    const captured = async (): Promise<CapturedRequest | Error> =>
      captureRequest(
        harness,
        { skills, model: options.model ?? (await adapter.defaultModel?.(ask)) },
        deadline,
      );
    return Promise.all([ask(["--version"]), adapter.login(ask, options.baseUrl, options.model), captured()]);
  });
  const version = versionIn(harness, printed);
  const model = (capture instanceof Error ? null : capture.model) ?? options.model ?? null;
  const price = adapter.reportsUsage ? (costOptions.price ?? listPriceOf(model ?? "")) : null;
  return {
    status: { version, ...login },
    capture,
    model,
    pricing: { ...costOptions, price, isUserPrice: costOptions.price !== null },
  };
}

/** From what the program prints for `--version`. */
export function versionIn({ adapter, options }: Harness, printed: string): string {
  // Copilot CLI ends the line with a full stop.
  const version = /^\D{0,30}(\d+\.\d+\.\d\S*?)\.?(?!\S)/m.exec(printed)?.[1];
  if (version) return version;
  throw new InputError(
    `${options.command[0]} does not seem to be ${adapter.displayName}: for --version it printed ${excerpt(options.redact(printed), 200)}. Give the right program with --agent-command.`,
  );
}

/** Outside a trial, a program that hangs or cannot be started is a fault in the set-up. */
export async function withStartupTimeout<T>(
  { adapter }: Harness,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  const timeoutError = new InputError(
    `${adapter.displayName} did not start within ${STARTUP_SECONDS} s. Check that it runs by hand.`,
  );
  const timer = setTimeout(() => limit.abort(timeoutError), STARTUP_SECONDS * 1000);
  const deadline = AbortSignal.any([signal, limit.signal]);
  try {
    const result = await work(deadline);
    deadline.throwIfAborted();
    return result;
  } catch (error) {
    throw error instanceof FatalAgentError ? new InputError(error.message) : error;
  } finally {
    clearTimeout(timer);
    limit.abort();
  }
}
