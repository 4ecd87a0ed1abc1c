// The Message Batches API. Each turn of all the trials under way goes out as one batch.
import { setTimeout as sleep } from "node:timers/promises";
import type Anthropic from "@anthropic-ai/sdk";
import { NotFoundError } from "@anthropic-ai/sdk";
import { z } from "zod";
import { BusyError, FatalAgentError, LONGEST_NAMED_WAIT_MS } from "../../core/errors.js";
import type { BatchLog } from "../../core/ports.js";
import { sum } from "../../core/scoring/metrics.js";
import { plural } from "../../util/text.js";
import { BUSY_STATUSES, neverConnected } from "../model-errors.js";

/** Well inside the API's 100,000 requests and 256 MB. */
const BATCH_LIMITS = { requests: 20_000, bytes: 100e6 };
/** A batch is sent once no request has been added for this long. */
const DEBOUNCE_MS = 200;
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
  batchLog: BatchLog;
  note(message: string): void;
}

interface PendingRequest {
  params: Params;
  answer: Promise<BatchResult>;
  resolve(result: BatchResult): void;
  reject(error: unknown): void;
}

/** A request that a batch did not answer, and did not bill. `cause` is the error for the run. */
export class UnbilledError extends Error {}

export class BatchQueue {
  readonly #api: Anthropic["messages"]["batches"];
  readonly #batching: Batching;
  readonly #classify: (error: unknown) => Error;
  readonly #queue = new Map<string, PendingRequest>();
  #bytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #earlier: Promise<Map<string, BatchResult>> | undefined;

  constructor(sdk: Anthropic, batching: Batching, classify: (error: unknown) => Error) {
    this.#api = sdk.messages.batches;
    this.#batching = batching;
    this.#classify = classify;
  }

  /** `id` is the same when a run is resumed, so a reply that was paid for before the stop is found again. */
  async send(id: string, params: Params, signal: AbortSignal): Promise<BatchResult> {
    this.#earlier ??= this.#earlierReplies(signal);
    const earlierResults = await this.#earlier;
    const earlier = earlierResults.get(id);
    // Once only, so that a reply that cannot be scored is asked for anew.
    if (earlier && earlierResults.delete(id)) return earlier;
    signal.throwIfAborted();

    const pending = this.#queue.get(id) ?? createPending(params);
    this.#queue.set(id, pending);
    this.#bytes += Buffer.byteLength(JSON.stringify(params));
    clearTimeout(this.#timer);
    if (this.#queue.size >= BATCH_LIMITS.requests || this.#bytes >= BATCH_LIMITS.bytes)
      void this.#flush(signal);
    else this.#timer = setTimeout(() => this.#flush(signal), DEBOUNCE_MS);
    return pending.answer;
  }

  /** All calls of a run are aborted together, so the signal of any one of them will do. */
  async #flush(signal: AbortSignal): Promise<void> {
    const batch = new Map(this.#queue);
    this.#queue.clear();
    this.#bytes = 0;
    try {
      signal.throwIfAborted();
      const results = await this.#awaitResults(await this.#create(batch, signal), signal);
      for (const [id, { resolve }] of batch) resolve(results.get(id) ?? { type: "missing" });
    } catch (error) {
      for (const { reject } of batch.values())
        reject(error instanceof UnbilledError ? error : this.#toFatal(error));
    }
  }

  /** The signal ends only the waits: a batch whose id was never written down would be paid for twice. */
  async #create(batch: ReadonlyMap<string, PendingRequest>, signal: AbortSignal): Promise<string> {
    const requests = [...batch].map(([id, { params }]) => ({ custom_id: id, params }));
    for (let attempt = 0; ; attempt++) {
      try {
        const { id } = z.object({ id: z.string() }).parse(await this.#api.create({ requests }));
        this.#batching.batchLog.add(id);
        this.#batching.note(
          `Sent batch ${id} of ${plural(requests.length, "request")}. It may take up to 24 hours. You can stop now, and resume later.`,
        );
        return id;
      } catch (error) {
        // After a lost connection or a gateway's error the batch may exist, so only a busy server is asked again.
        const { status = 500 } = error as { status?: number };
        const failure = this.#classify(error);
        if (status >= 500 && !BUSY_STATUSES.includes(status) && !neverConnected(error))
          throw new FatalAgentError(`${failure.message} ${MAY_EXIST}`);
        const wait =
          failure instanceof BusyError ? (failure.waitMs ?? POLL_MS.first * 2 ** attempt) : Infinity;
        if (wait > LONGEST_NAMED_WAIT_MS || attempt === RETRIES)
          throw new UnbilledError(failure.message, { cause: this.#toFatal(error) });
        await sleep(wait, undefined, { signal });
      }
    }
  }

  async #awaitResults(id: string, signal: AbortSignal): Promise<Map<string, BatchResult>> {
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
    const { batchLog, note } = this.#batching;
    const replies = new Map<string, BatchResult>();
    for (const id of batchLog.earlier) {
      note(`Waiting for batch ${id}, which was sent before.`);
      try {
        for (const [key, result] of await this.#awaitResults(id, signal))
          if (result.type === "succeeded") replies.set(key, result);
      } catch (error) {
        throw error instanceof NotFoundError
          ? new FatalAgentError(
              `the server does not have batch ${id}. Use the key that sent it. After 29 days its results are gone: make a new run.`,
            )
          : this.#toFatal(error);
      }
    }
    return replies;
  }

  /** Stops the run, since retrying a batch's trials could pay for all of them twice. `resume` reads the batch again. */
  #toFatal(error: unknown): Error {
    const classified = this.#classify(error);
    return classified instanceof FatalAgentError ? classified : new FatalAgentError(classified.message);
  }
}

function createPending(params: Params): PendingRequest {
  const pending = { params } as PendingRequest;
  pending.answer = new Promise((resolve, reject) => Object.assign(pending, { resolve, reject }));
  return pending;
}
