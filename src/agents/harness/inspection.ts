// What can be learnt about an agent's program at no cost.
import { FatalAgentError, InputError } from "../../core/errors.js";
import type { Standing } from "../../core/ports.js";
import { excerpt } from "../../core/text.js";
import { listPriceOf, type Price } from "../prices.js";
import type { Tariff } from "./account.js";
import type { StagedSkill } from "./adapter.js";
import { type Capture, captureRequest } from "./capture.js";
import type { Harness } from "./harness.js";

const WAIT_SECONDS = 90;

interface Inspection {
  standing: Standing;
  capture: Capture | Error;
  model: string | null;
  tariff: Tariff;
}

export interface Terms {
  price: Price | null;
  capped: boolean;
}

export async function inspect(
  harness: Harness,
  skills: readonly StagedSkill[],
  terms: Terms,
  signal: AbortSignal,
): Promise<Inspection> {
  const { adapter, setting } = harness;
  const [printed, login, capture] = await inTime(harness, signal, (limited) => {
    const ask = (args: string[]): Promise<string> => harness.ask(args, limited);
    const captured = async (): Promise<Capture | Error> =>
      captureRequest(harness, skills, limited, setting.model ?? (await adapter.defaultModel?.(ask)));
    return Promise.all([ask(["--version"]), adapter.login(ask, setting.baseUrl, setting.model), captured()]);
  });
  const version = /^\D{0,30}(\d+\.\d+\.\d\S*)/m.exec(printed)?.[1];
  if (!version) {
    throw new InputError(
      `${setting.command[0]} does not seem to be ${adapter.product}: for --version it printed ${excerpt(setting.redact(printed), 200)}. Give the right program with --agent-command.`,
    );
  }
  const model = (capture instanceof Error ? null : capture.model) ?? setting.model ?? null;
  const price = adapter.reportsUsage ? (terms.price ?? listPriceOf(model ?? "")) : null;
  return {
    standing: { version, ...login },
    capture,
    model,
    tariff: { ...terms, price, isGiven: terms.price !== null },
  };
}

/** Outside a trial, a program that hangs or cannot be started is a fault in the set-up. */
export async function inTime<T>(
  { adapter }: Harness,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  const late = new InputError(
    `${adapter.product} did not start within ${WAIT_SECONDS} s. Check that it runs by hand.`,
  );
  const timer = setTimeout(() => limit.abort(late), WAIT_SECONDS * 1000);
  const limited = AbortSignal.any([signal, limit.signal]);
  try {
    const result = await work(limited);
    limited.throwIfAborted();
    return result;
  } catch (error) {
    throw error instanceof FatalAgentError ? new InputError(error.message) : error;
  } finally {
    clearTimeout(timer);
    limit.abort();
  }
}
