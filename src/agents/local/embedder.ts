import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../core/errors.js";
import type { ModelFiles } from "./model-files.js";
import type { Embed } from "./vectors.js";
import type { Reply } from "./worker.js";

/** Each thread's copy of the model takes about 125 MB, and a large run must stay under 1 GB. */
const MOST_THREADS = 2;
/** A thread's start costs as much as some fifty texts, so a small run is better off with one. */
const TEXTS_PER_THREAD = { usual: 200, urgent: 50 };
/** With its next text at hand, a thread does not wait for the main one. */
const TEXTS_AT_HAND = 2;
/** By default V8 also optimizes onnxruntime's huge, seldom run functions, at a cost of seconds and 300 MB. */
const OPTIMIZE_ONLY_HOT_CODE = "--wasm-tiering-budget=2000000000";

interface Job {
  text: string;
  resolve(vector: Float32Array): void;
  reject(error: unknown): void;
}

interface Thread {
  worker: Worker;
  ready: boolean;
  jobs: Job[];
}

/**
 * Embeds on worker threads, which start as texts call for them. A text's vector is the same on any of them.
 * If it `isUrgent`, they start sooner, which takes more memory for a quicker answer.
 */
export function createEmbedder(files: ModelFiles, signal?: AbortSignal, isUrgent = false): Embed {
  const pool = new Pool(files, TEXTS_PER_THREAD[isUrgent ? "urgent" : "usual"]);
  if (isUrgent) pool.warmUp();
  signal?.addEventListener("abort", () => pool.close(signal.reason));
  return (text) => new Promise((resolve, reject) => pool.add({ text, resolve, reject }));
}

class Pool {
  readonly #files: ModelFiles;
  readonly #textsPerThread: number;
  readonly #threads = new Set<Thread>();
  readonly #waiting: Job[] = [];
  #mostThreads = Math.min(MOST_THREADS, availableParallelism());
  #texts = 0;
  #closed: { reason: unknown } | null = null;

  constructor(files: ModelFiles, textsPerThread: number) {
    this.#textsPerThread = textsPerThread;
    this.#files = files;
  }

  add(job: Job): void {
    if (this.#closed) throw this.#closed.reason;
    const pending = this.#waiting.length + [...this.#threads].flatMap(({ jobs }) => jobs).length;
    const earned = Math.ceil(++this.#texts / this.#textsPerThread);
    if (this.#threads.size < Math.min(this.#mostThreads, earned, pending + 1)) this.#startThread();
    this.#waiting.push(job);
    this.#dispatch();
  }

  /** Starts a thread before there is a text for it. */
  warmUp(): void {
    this.#startThread();
    this.#dispatch();
  }

  close(reason: unknown): void {
    this.#closed ??= { reason };
    for (const thread of this.#threads) this.#remove(thread);
    for (const job of this.#waiting.splice(0)) job.reject(reason);
  }

  #startThread(): void {
    setFlagsFromString(OPTIMIZE_ONLY_HOT_CODE);
    // Through package.json, the file is found from the library and from the executable's bundle alike.
    const file = createRequire(import.meta.url).resolve("#embedding-worker");
    // The flags that Node was started with are meant for the main thread.
    const worker = new Worker(file, { workerData: this.#files, execArgv: [] });
    const thread: Thread = { worker, ready: false, jobs: [] };
    this.#threads.add(thread);
    worker.on("message", (reply: Reply) => {
      if (reply === "ready") thread.ready = true;
      else if ("vector" in reply) thread.jobs.shift()?.resolve(reply.vector);
      else thread.jobs.shift()?.reject(new Error(reply.error));
      this.#dispatch();
    });
    worker.on("error", (error) => this.#lose(thread, error));
    worker.on("exit", () => this.#lose(thread, "its thread ended"));
  }

  #dispatch(): void {
    for (let atHand = 0; atHand < TEXTS_AT_HAND; atHand++) {
      for (const { worker, ready, jobs } of this.#threads) {
        const job = ready && jobs.length === atHand && this.#waiting.shift();
        if (!job) continue;
        jobs.push(job);
        worker.postMessage(job.text);
      }
    }
    // Only a thread that is waited for keeps the process alive.
    for (const { worker, jobs } of this.#threads) {
      if (jobs.length + this.#waiting.length > 0) worker.ref();
      else worker.unref();
    }
  }

  /** The other threads take over. None is added, since a lack of memory is the likely cause. */
  #lose(thread: Thread, error: unknown): void {
    if (!this.#threads.has(thread)) return;
    this.#remove(thread);
    this.#mostThreads = this.#threads.size;
    if (this.#threads.size > 0) this.#dispatch();
    else this.close(new ModelStoppedError(messageOf(error)));
  }

  #remove(thread: Thread): void {
    this.#threads.delete(thread);
    this.#waiting.unshift(...thread.jobs.splice(0));
    void thread.worker.terminate();
  }
}

/** No thread is left, so every later text fails too. */
export class ModelStoppedError extends Error {
  override name = "ModelStoppedError";
}
