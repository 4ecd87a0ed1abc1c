import type { TriggerCase } from "../../core/cases/case.js";
import type { Subject } from "../../core/cases/subject.js";
import { evalGates, hasGates, NO_GATES } from "../../core/gates/gates.js";
import { lacksScores } from "../../core/gates/undecided.js";
import { FIRST_ROUTING } from "../../core/routings.js";
import type { EvalResult, GateSettings } from "../../core/schema/documents.js";
import type { Plan } from "../../core/schema/plan.js";
import type { CaseResult } from "../../core/schema/scores.js";
import {
  type EarlierResults,
  findSameSkill,
  measuredSkill,
  summarizeCollection,
} from "../../core/scoring/collection.js";
import { exceedsUnscoredLimit } from "../../core/scoring/outcomes.js";
import { evalDigestOf, inShard, type ShardChoice } from "../../core/scoring/shards.js";
import { digest } from "../../util/digest.js";
import { formatProvider } from "../../util/text.js";
import { planFixedTrials } from "../plan.js";
import type { PreparedRun, Run } from "../run.js";
import { CONTROL_TRIALS, checkAgentLoads } from "../trials/control.js";
import { finishRun } from "../trials/finish.js";
import { checkListing } from "../trials/listing-checks.js";
import { SharedTrials } from "../trials/shared-trials.js";
import { prepareSubject } from "../trials/subject.js";
import { type Observation, scoreObservations } from "./observations.js";

interface EvalOptions {
  bar?: GateSettings;
  /** The baseline's results, for each subject. */
  before?: readonly (EarlierResults | null)[];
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
  const { bar = NO_GATES, before = [], shard = null, observations } = options;
  const whole = given.map((subject) => prepareSubject(run, subject));
  const subjects = shard ? inShard(whole, shard) : whole;
  const mayNeedControl = hasGates(bar) && !observations && !run.agent.rehearsal;
  const { plan, measure } = observations
    ? fromRecord(run, subjects, observations)
    : fromAgent(run, subjects, mayNeedControl ? CONTROL_TRIALS : 0);
  const { name, model, routing } = run.agent;
  if (bar.baseline) checkBaseline(run, formatProvider(bar.baseline.agent), before);
  const perform = async (): Promise<EvalResult> => {
    const measured = await measure();
    const collection = summarizeCollection(
      subjects.map((subject, index) => measuredSkill(subject, measured[index] ?? [], before[index] ?? null)),
    );
    const hasTooManyUnscored = measured.some((results, index) =>
      exceedsUnscoredLimit(results, whole[index]?.cases.length ?? 0),
    );
    if (mayNeedControl) await checkAgentLoads(run, subjects, collection.skills);
    // A part of the cases cannot pass or fail for the whole.
    const gates = shard ? [] : evalGates(collection.skills, bar);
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
          // The first routing is left out, so that the first release's shards can still be resumed.
          ...(routing && routing !== FIRST_ROUTING ? [routing] : []),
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

function checkBaseline(run: Run, madeOn: string, before: readonly (EarlierResults | null)[]): void {
  const lacksEndings = before.some((earlier) => earlier?.cases.some(({ endedBy }) => endedBy.includes(null)));
  if (madeOn !== formatProvider(run.agent)) {
    run.warn(
      `The baseline was made on ${madeOn}, and this run is on ${formatProvider(run.agent)}. A difference may be the agent's, not a description's.`,
    );
  } else if (run.agent.paid && lacksEndings) {
    run.warn(
      "The baseline came from an earlier release, which tried slow misses again and so scored too high. A skill may look worse than it is. Make a new baseline.",
    );
  }
}

/** Without a limit on broken cases, the digest is that of the first release, whose shards can still be resumed. */
function digestedLimits({ minF1, maxFalseTriggerRate, baseline, maxBroken }: GateSettings): object {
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
    const places = new Map(findSameSkill(skill, all)?.cases.map(({ id }, place) => [id, place]));
    return skill.cases.map(({ id }) => places.get(id) ?? 0);
  });
}
