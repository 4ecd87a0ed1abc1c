// When a trial has its answer. The rule goes by what the model writes, and in what order, never by how fast.
import { FinalError, TimeoutError } from "../../core/errors.js";
import type { Ending, Step, TrialResult } from "../../core/schema/trial.js";
import { TokenLimitError, UnscorableError } from "../model-errors.js";
import { writesFile } from "../shell/commands.js";
import type { CallEvent, ReplyEvent } from "./reply.js";

/** A part of each model agent's fingerprint. Raise it when a change here makes cached trials unfit to reuse. */
export const SCORING_RULE_VERSION = 2;

/** So much visible text in one reply, or a script as long, is the work itself. */
const WORK_CHARACTERS = 2000;
const WRITING_TOOL = /^(?:write|create|(?:multi|notebook)?edit|write_file|replace|(?:apply_)?patch)$/i;
/** The field of a call that says most about it. */
const MAIN_FIELDS = ["skill", "command", "file_path", "filePath", "pattern", "name", "path", "query", "url"];
const MAX_STEPS = 8;

/** A reply's usage comes just after its last call, so the end of a trial waits for it, but not for long. */
const WAIT_FOR_USAGE = { ms: 500, events: 10 };

export class TrialProgress {
  /** In order, under the names that the run knows them by. */
  readonly loaded = new Set<string>();
  /** Once it is set, nothing that the model writes changes the result. */
  ending: Ending | null = null;
  readonly #targets: readonly string[];
  readonly #steps: Step[] = [];
  readonly #stepsOfCalls = new Map<string, Step>();
  #textStep: Step | null = null;
  /** The step whose text may stop in the middle of a word. */
  #unfinished: Step | null = null;
  #characters = 0;
  /** The last thing that the model did in this reply. */
  #activity: ReplyEvent["type"] | "load" = "reply";
  #eventsAfterEnding = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(targets: readonly string[]) {
    this.#targets = targets;
  }

  /** `loads` are the skills that this event loads. */
  record(event: ReplyEvent | null, loads: readonly string[] = []): void {
    if (this.ending) {
      if (event) this.#eventsAfterEnding++;
      // The path of a write comes after the tool's name.
      if (event?.type === "call" && this.#stepsOfCalls.has(event.id)) this.#recordCall(event);
      return;
    }
    const startsWork = event !== null && this.#startsWork(event);
    for (const name of loads) this.loaded.add(name);
    if (loads.length > 0 && this.#activity === "call") this.#activity = "load";
    if (this.#targets.every((name) => this.loaded.has(name))) this.ending = "load";
    else if (startsWork) this.ending = "started-work";
  }

  /** The model's calls have been answered, and it is asked again. */
  endTurn(): void {
    if (this.#activity === "load") this.#activity = "reply";
  }

  /** Aborts the reply that is under way when a trial has ended, after a short wait for its usage. */
  stopSoon(stop: AbortController): void {
    if (this.#eventsAfterEnding > WAIT_FOR_USAGE.events) stop.abort();
    else this.#timer ??= setTimeout(() => stop.abort(), WAIT_FOR_USAGE.ms).unref();
  }

  /**
   * The result of a trial that `error` has cut short. It throws unless the model had made its choice.
   * Retrying such a trial would count loads, which are quick, more often than misses, which are slow.
   */
  resultAfter(error: unknown): TrialResult {
    if (error instanceof UnscorableError) throw error;
    const timedOut = error instanceof TimeoutError;
    if (timedOut || error instanceof TokenLimitError) {
      if (this.#activity === "text") this.ending ??= timedOut ? "time-limit" : "answer";
      if (this.#activity === "load") this.ending ??= "load";
    }
    if (this.ending) return this.result(this.ending);
    if (!timedOut || this.#activity !== "unseen") throw error;
    throw new FinalError(`${error.message}, while the model may have been writing unseen. Raise --timeout.`);
  }

  /** `otherwise` is the ending to use if nothing ended the trial early. */
  result(otherwise: Ending): TrialResult {
    // A long word that was cut off is dropped: if it is half of a key, redaction would not recognize it.
    const trace = this.#steps.map((step) =>
      this.ending && step === this.#unfinished
        ? { ...step, text: step.text.replace(/(?<!\S)\S{12,}$/, "…") }
        : step,
    );
    return { loaded: [...this.loaded], endedBy: this.ending ?? otherwise, trace };
  }

  #startsWork(event: ReplyEvent): boolean {
    if (event.type === "text") return this.#recordText(event.text);
    if (event.type === "reply") {
      this.#characters = 0;
      this.#stepsOfCalls.clear();
    }
    // A repeated call may come after the next reply has begun.
    if (event.type !== "call" || !event.isRepeated) [this.#textStep, this.#activity] = [null, event.type];
    if (event.type !== "call") return false;
    this.#recordCall(event);
    const { tool, input, isWhole } = event;
    if (typeof input.command !== "string") return WRITING_TOOL.test(tool);
    const isScript = input.command.length >= WORK_CHARACTERS && input.command.includes("\n");
    return isScript || writesFile(input.command, isWhole);
  }

  #recordText(given: string): boolean {
    const text = this.#textStep ? given : given.trimStart();
    if (text === "") return false;
    this.#textStep ??= this.#newStep(null);
    this.#textStep.text += text.slice(0, WORK_CHARACTERS);
    [this.#unfinished, this.#activity] = [this.#textStep, "text"];
    this.#characters += [...text.slice(0, 2 * WORK_CHARACTERS)].length;
    return this.#characters >= WORK_CHARACTERS;
  }

  #recordCall({ id, tool, input, isWhole, isRepeated }: CallEvent): void {
    if (isRepeated) return;
    const step = this.#stepsOfCalls.get(id) ?? this.#newStep(tool);
    this.#stepsOfCalls.set(id, step);
    const fields = [...MAIN_FIELDS.map((field) => input[field]), ...Object.values(input)];
    step.text = fields.find((value) => typeof value === "string")?.slice(0, WORK_CHARACTERS) ?? "";
    this.#unfinished = !isWhole && step.text === Object.values(input).at(-1) ? step : null;
  }

  #newStep(tool: string | null): Step {
    const step = { tool, text: "" };
    if (this.#steps.length < MAX_STEPS) this.#steps.push(step);
    return step;
  }
}
