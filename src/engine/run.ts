import { randomBytes } from "node:crypto";
import { type Case, prepareCases, type TriggerCase } from "../core/cases.js";
import { type CaseResult, type RunHeader, SCHEMA_VERSION } from "../core/documents.js";
import { InputError } from "../core/errors.js";
import type { Plan, RunEvent } from "../core/events.js";
import { isScored, tooManyUnscored } from "../core/outcomes.js";
import type { Agent, ListedSkill, Skill } from "../core/ports.js";
import type { TrialSettings } from "../core/settings.js";
import { excerpt, plural } from "../core/text.js";
import { TrialRunner } from "./trial-runner.js";

/** A skill under test, with what it is offered beside and tried on. */
export interface Subject<C extends TriggerCase = Case> {
  skill: Skill;
  siblings: readonly ListedSkill[];
  cases: readonly C[];
}

export interface RunOptions {
  agent: Agent;
  settings: TrialSettings;
  signal?: AbortSignal | undefined;
  onEvent?: (event: RunEvent) => void;
}

/** What `eval`, `compare` and `optimize` share: an id, trials, warnings and the head of the document. */
export class Run {
  readonly id: string;
  readonly settings: TrialSettings;
  readonly trials: TrialRunner;
  readonly emit: (event: RunEvent) => void;
  readonly #agent: Agent;
  readonly #startedAt = new Date().toISOString();
  readonly #warnings = new Set<string>();

  constructor({ agent, settings, signal, onEvent }: RunOptions) {
    // Ids sort by time, which is how the latest run is found.
    const time = this.#startedAt.replace(/[-:.Z]/g, "").replace("T", "-");
    this.id = `${time}-${randomBytes(2).toString("hex")}`;
    this.#agent = agent;
    this.settings = agent.rehearsal ? { ...settings, runs: 1, concurrency: 1 } : settings;
    this.emit = onEvent ?? (() => {});
    this.trials = new TrialRunner(agent, this.settings, this.emit, signal);
  }

  warn(message: string): void {
    if (this.#warnings.has(message)) return;
    this.#warnings.add(message);
    this.emit({ type: "warning", message });
  }

  prepare({ skill, siblings, cases }: Subject<TriggerCase>): Subject {
    const prepared = prepareCases(
      cases,
      siblings.map(({ name }) => name),
    );
    if (prepared.cases.length === 0)
      throw new InputError(`${skill.name} has no cases. Give it at least one.`);
    for (const warning of prepared.warnings) this.warn(`${skill.name}: ${warning}`);
    return { skill, siblings, cases: prepared.cases };
  }

  /** `mostCases` counts a case once for each time that it may be measured. */
  announce(subjects: readonly Subject[], mostCases: number, search?: Plan["search"]): void {
    const skills = subjects.map(({ skill, siblings, cases }) => ({
      name: skill.name,
      siblings: siblings.map(({ name }) => name),
      positives: cases.filter(({ shouldTrigger }) => shouldTrigger).length,
      negatives: cases.filter(({ shouldTrigger }) => !shouldTrigger).length,
    }));
    const { runs } = this.settings;
    const { name, model } = this.#agent;
    this.emit({
      type: "plan",
      plan: { skills, agent: { name, model }, runs, mostTrials: mostCases * runs, search },
    });
  }

  /** Ends the run. Each of `measured` is a set of results that the document's conclusions rest on. */
  finish(measured: readonly (readonly CaseResult[])[], undecided = false): RunHeader {
    this.trials.close();
    const { usage, stop, lastError, strangers } = this.trials;
    if (strangers.size > 0) {
      this.warn(
        `The agent loaded skills that were not on offer: ${excerpt([...strangers].join(", "), 200)}. They count as other skills. Check that it gives names exactly as listed.`,
      );
    }
    const unscored = new Set(measured.flat().flatMap((result) => (isScored(result) ? [] : result.id)));
    const untrusted = measured.some(tooManyUnscored);
    if (stop) {
      this.warn(stop.message);
    } else if (lastError !== null) {
      const left = unscored.size > 0 ? ` and ${plural(unscored.size, "case")} stayed unscored` : "";
      this.warn(
        `${plural(usage.errors, "trial")} failed${left}. Failures are never scored. The last: ${lastError}`,
      );
      if (untrusted) this.warn("More than a tenth of the cases are unscored. Mend the cause and run again.");
    }

    let status: RunHeader["status"] = stop || untrusted || undecided ? "partial" : "complete";
    if (stop?.cause !== "interrupted" && !measured.flat().some(isScored)) status = "failed";
    const { name, model, rehearsal } = this.#agent;
    const { runs, threshold, seed } = this.settings;
    return {
      schemaVersion: SCHEMA_VERSION,
      id: this.id,
      startedAt: this.#startedAt,
      status,
      agent: { name, model },
      rehearsal,
      settings: { runs, threshold, seed },
      usage: { ...usage, cached: 0, costUsd: rehearsal ? 0 : null },
      warnings: [...this.#warnings],
    };
  }
}
