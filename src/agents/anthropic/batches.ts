// The Message Batches API. Each turn of all the trials under way goes out as one batch.
import { setTimeout as sleep } from "node:timers/promises";
import type Anthropic from "@anthropic-ai/sdk";
import { NotFoundError } from "@anthropic-ai/sdk";
import { z } from "zod";
import { BusyError, FatalAgentError, LONGEST_NAMED_WAIT_MS } from "../../core/errors.js";
import { sum } from "../../core/metrics.js";
import type { BatchLedger } from "../../core/ports.js";
import { plural } from "../../core/text.js";
import { BUSY, neverConnected } from "../failures.js";

/** Well inside the API's 100,000 requests and 256 MB. */
const MOST = { requests: 20_000, bytes: 100e6 };
/** A batch is sent once no request has been added for this long. */
const GATHER_MS = 200;
const POLL_MS = { first: 250, longest: 60_000 };
const RETRIES = 6;
const MAY_EXIST =
  "The batch may have been created all the same: if the Anthropic Console shows it, cancel it before you resume.";

const resultLine = z.object({
  custom_id: z.string(),
  result: z.object({
    type: z.string(),
    message: z.unknown().optional(),
    error: z
      .object({ error: z.looseObject({ type: z.string(), message: z.string() }) })
      .optional()
      .catch(undefined),
  }),
});

export type BatchResult = z.infer<typeof resultLine>["result"];
type Params = Anthropic.MessageCreateParamsNonStreaming;

export interface Batching {
  ledger: BatchLedger;
  note(message: string): void;
}

interface Waiter {
  params: Params;
  answer: Promise<BatchResult>;
  resolve(result: BatchResult): void;
  reject(error: unknown): void;
}

/** A request that a batch did not answer, and did not bill. `cause` is the error for the run. */
export class Unanswered extends Error {}

export class Batches {
  readonly #api: Anthropic["messages"]["batches"];
  readonly #batching: Batching;
  readonly #explain: (error: unknown) => Error;
  readonly #gathered = new Map<string, Waiter>();
  #bytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #paidFor: Promise<Map<string, BatchResult>> | undefined;

  constructor(sdk: Anthropic, batching: Batching, explain: (error: unknown) => Error) {
    this.#api = sdk.messages.batches;
    this.#batching = batching;
    this.#explain = explain;
  }

  /** `id` is the same when a run is resumed, so a reply that was paid for before the stop is found again. */
  async send(id: string, params: Params, signal: AbortSignal): Promise<BatchResult> {
    this.#paidFor ??= this.#earlierReplies(signal);
    const paidFor = await this.#paidFor;
    const earlier = paidFor.get(id);
    // Once only, so that a reply that cannot be scored is asked for anew.
    if (earlier && paidFor.delete(id)) return earlier;
    signal.throwIfAborted();

    const waiter = this.#gathered.get(id) ?? waiterFor(params);
    this.#gathered.set(id, waiter);
    this.#bytes += Buffer.byteLength(JSON.stringify(params));
    clearTimeout(this.#timer);
    if (this.#gathered.size >= MOST.requests || this.#bytes >= MOST.bytes) void this.#flush(signal);
    else this.#timer = setTimeout(() => this.#flush(signal), GATHER_MS);
    return waiter.answer;
  }

  /** All calls of a run are aborted together, so the signal of any one of them will do. */
  async #flush(signal: AbortSignal): Promise<void> {
    const waiters = new Map(this.#gathered);
    this.#gathered.clear();
    this.#bytes = 0;
    try {
      signal.throwIfAborted();
      const results = await this.#resultsOf(await this.#create(waiters, signal), signal);
      for (const [id, { resolve }] of waiters) resolve(results.get(id) ?? { type: "missing" });
    } catch (error) {
      for (const { reject } of waiters.values())
        reject(error instanceof Unanswered ? error : this.#stopFor(error));
    }
  }

  /** The signal ends only the waits: a batch whose id was never written down would be paid for twice. */
  async #create(waiters: ReadonlyMap<string, Waiter>, signal: AbortSignal): Promise<string> {
    const requests = [...waiters].map(([id, { params }]) => ({ custom_id: id, params }));
    for (let attempt = 0; ; attempt++) {
      try {
        const { id } = z.object({ id: z.string() }).parse(await this.#api.create({ requests }));
        this.#batching.ledger.add(id);
        this.#batching.note(
          `Sent batch ${id} of ${plural(requests.length, "request")}. It may take up to 24 hours. You can stop now, and resume later.`,
        );
        return id;
      } catch (error) {
        // After a lost connection or a gateway's error the batch may exist, so only a busy server is asked again.
        const { status = 500 } = error as { status?: number };
        const refusal = this.#explain(error);
        if (status >= 500 && !BUSY.includes(status) && !neverConnected(error))
          throw new FatalAgentError(`${refusal.message} ${MAY_EXIST}`);
        const wait =
          refusal instanceof BusyError ? (refusal.waitMs ?? POLL_MS.first * 2 ** attempt) : Infinity;
        if (wait > LONGEST_NAMED_WAIT_MS || attempt === RETRIES)
          throw new Unanswered(refusal.message, { cause: this.#stopFor(error) });
        await sleep(wait, undefined, { signal });
      }
    }
  }

  async #resultsOf(id: string, signal: AbortSignal): Promise<Map<string, BatchResult>> {
    const options = { signal, maxRetries: RETRIES };
    let batch = await this.#api.retrieve(id, {}, options);
    for (let wait = POLL_MS.first; batch.processing_status !== "ended"; wait *= 1.5) {
      await sleep(Math.min(POLL_MS.longest, wait), undefined, { signal });
      batch = await this.#api.retrieve(id, {}, options);
    }
    if (batch.archived_at)
      throw new FatalAgentError(
        `the results of batch ${id} are gone, as they are after 29 days. Make a new run.`,
      );

    const results = new Map<string, BatchResult>();
    const lines = await this.#api.results(id, {}, options);
    try {
      for await (const line of lines) {
        const { data } = resultLine.safeParse(line);
        if (data) results.set(data.custom_id, data.result);
      }
    } catch {
      // However the download broke off, the count below shows it.
      signal.throwIfAborted();
    }
    // A reply that is not read is paid for all the same, so it must not be asked for again.
    const total = sum(Object.values(batch.request_counts));
    if (results.size < total) {
      throw new FatalAgentError(
        `only ${results.size} of the ${total} results of batch ${id} arrived. Resume to read them again, at no cost.`,
      );
    }
    return results;
  }

  async #earlierReplies(signal: AbortSignal): Promise<Map<string, BatchResult>> {
    const { ledger, note } = this.#batching;
    const replies = new Map<string, BatchResult>();
    for (const id of ledger.earlier) {
      note(`Waiting for batch ${id}, which was sent before.`);
      try {
        for (const [key, result] of await this.#resultsOf(id, signal))
          if (result.type === "succeeded") replies.set(key, result);
      } catch (error) {
        throw error instanceof NotFoundError
          ? new FatalAgentError(
              `the server does not have batch ${id}. Use the key that sent it. After 29 days its results are gone: make a new run.`,
            )
          : this.#stopFor(error);
      }
    }
    return replies;
  }

  /** Stops the run, since retrying a batch's trials could pay for all of them twice. `resume` reads the batch again. */
  #stopFor(error: unknown): Error {
    const explained = this.#explain(error);
    return explained instanceof FatalAgentError ? explained : new FatalAgentError(explained.message);
  }
}

function waiterFor(params: Params): Waiter {
  const waiter = { params } as Waiter;
  waiter.answer = new Promise((resolve, reject) => Object.assign(waiter, { resolve, reject }));
  return waiter;
}
