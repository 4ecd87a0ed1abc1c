import type { TriggerCase } from "../../core/cases.js";
import { collectionOf, counterpartOf, type Earlier, measuredSkill } from "../../core/collection.js";
import { digest } from "../../core/digest.js";
import type { Bar, CaseResult, EvalResult } from "../../core/documents.js";
import { lacksScores } from "../../core/evidence.js";
import { gatesOf, hasGates, NO_BAR } from "../../core/gates.js";
import { spoilsWhole } from "../../core/outcomes.js";
import type { Plan } from "../../core/plan.js";
import { evalDigestOf, inShard, type ShardChoice } from "../../core/shards.js";
import type { Subject } from "../../core/subject.js";
import { providerText } from "../../core/text.js";
import { planFixedTrials } from "../plan.js";
import type { PreparedRun, Run } from "../run.js";
import { CONTROL_TRIALS, checkAgentLoads } from "../trials/control.js";
import { finishRun } from "../trials/finish.js";
import { checkListing } from "../trials/listing-checks.js";
import { SharedTrials } from "../trials/shared-trials.js";
import { prepareSubject } from "../trials/subject.js";
import { type Observation, scoreObservations } from "./observations.js";

interface EvalOptions {
  bar?: Bar;
  /** The baseline's results, for each subject. */
  before?: readonly (Earlier | null)[];
  shard?: ShardChoice | null;
  /** Recorded trials, to score in place of an agent's. */
  observations?: readonly Observation[] | null;
}

/** Scores each skill's present description on all of its cases. */
export function prepareEval(
  run: Run,
  given: readonly Subject<TriggerCase>[],
  options: EvalOptions = {},
): PreparedRun<EvalResult> {
  const { bar = NO_BAR, before = [], shard = null, observations } = options;
  const whole = given.map((subject) => prepareSubject(run, subject));
  const subjects = shard ? inShard(whole, shard) : whole;
  const mayNeedControl = hasGates(bar) && !observations && !run.agent.rehearsal;
  const { plan, measure } = observations
    ? fromRecord(run, subjects, observations)
    : fromAgent(run, subjects, mayNeedControl ? CONTROL_TRIALS : 0);
  const { name, model } = run.agent;
  if (bar.baseline) checkBaseline(run, providerText(bar.baseline.agent), before);
  const perform = async (): Promise<EvalResult> => {
    const measured = await measure();
    const collection = collectionOf(
      subjects.map((subject, index) => measuredSkill(subject, measured[index] ?? [], before[index] ?? null)),
    );
    const hasTooManyUnscored = measured.some((results, index) =>
      spoilsWhole(results, whole[index]?.cases.length ?? 0),
    );
    if (mayNeedControl) await checkAgentLoads(run, subjects, collection.skills);
    // A part of the cases cannot pass or fail for the whole.
    const gates = shard ? [] : gatesOf(collection.skills, bar);
    return {
      kind: "eval",
      ...finishRun(run, plan, shard && !hasTooManyUnscored ? [] : measured, lacksScores(gates, measured)),
      gates,
      ...collection,
      bar,
      shard: shard && {
        ...shard,
        evalDigest: evalDigestOf(whole, [
          name,
          model,
          run.settings.runs,
          run.settings.threshold,
          digestedLimits(bar),
        ]),
        agentDigest: digest(run.agent.fingerprint),
        positions: positionsIn(whole, collection.skills),
      },
    };
  };
  const check = async (): Promise<void> => {
    for (const subject of subjects) await checkListing(run, subject);
  };
  return { plan, check, perform };
}

function checkBaseline(run: Run, madeOn: string, before: readonly (Earlier | null)[]): void {
  const lacksEndings = before.some((earlier) => earlier?.cases.some(({ endedBy }) => endedBy.includes(null)));
  if (madeOn !== providerText(run.agent)) {
    run.warn(
      `The baseline was made on ${madeOn}, and this run is on ${providerText(run.agent)}. A difference may be the agent's, not a description's.`,
    );
  } else if (run.agent.paid && lacksEndings) {
    run.warn(
      "The baseline came from an earlier release, which tried slow misses again and so scored too high. A skill may look worse than it is. Make a new baseline.",
    );
  }
}

/** Without a limit on broken cases, the digest is that of the first release, whose shards can still be resumed. */
function digestedLimits({ minF1, maxFalseTriggerRate, baseline, maxBroken }: Bar): object {
  return { minF1, maxFalseTriggerRate, baseline, ...(maxBroken !== null && { maxBroken }) };
}

interface TrialSource {
  plan: Plan;
  measure(): Promise<CaseResult[][]>;
}

function fromAgent(run: Run, subjects: readonly Subject[], controls: number): TrialSource {
  const shared = new SharedTrials(run, subjects);
  const stage = subjects.length > 1 ? `${subjects.length} skills` : (subjects[0]?.skill.name ?? "");
  return {
    plan: planFixedTrials(run, subjects, shared.counts, controls),
    measure: async () => (await shared.measure(stage, "measure"))[0] ?? [],
  };
}

function fromRecord(
  run: Run,
  subjects: readonly Subject[],
  observations: readonly Observation[],
): TrialSource {
  return {
    plan: planFixedTrials(run, subjects, []),
    measure: async () => scoreObservations(run, subjects, observations),
  };
}

function positionsIn(whole: readonly Subject[], skills: EvalResult["skills"]): number[][] {
  const all = whole.map(({ skill: { name, path = null }, cases }) => ({ name, path, cases }));
  return skills.map((skill) => {
    const places = new Map(counterpartOf(skill, all)?.cases.map(({ id }, place) => [id, place]));
    return skill.cases.map(({ id }) => places.get(id) ?? 0);
  });
}
