import { z } from "zod";
import { caseId, prepareCases, type Split } from "../core/cases.js";
import { candidatesWanted } from "../core/defaults.js";
import type { EvalResult, OptimizeResult } from "../core/documents.js";
import { parseInput } from "../core/errors.js";
import { groupedBy } from "../core/grouping.js";
import { namesAndDescriptions } from "../core/offer.js";
import { gitPatch } from "../core/patch.js";
import { plainProposal } from "../core/proposal.js";
import { trialSettings } from "../core/settings.js";
import { splitCases as split } from "../core/split.js";
import type { Subject } from "../core/subject.js";
import { prepareEval } from "../engine/evaluate/evaluate.js";
import { prepareOptimize } from "../engine/optimize/optimize.js";
import { Run } from "../engine/run.js";
import {
  caseList,
  type EvaluateOptions,
  evaluateOptions,
  type OptimizeOptions,
  optionName,
  searchOptions,
  type TriggerCase,
} from "./options.js";

const strings = z.array(z.string());

/** Scores a skill's description on its cases. Prints nothing and touches no file. */
export async function evaluate(options: EvaluateOptions): Promise<EvalResult> {
  const { run, subject } = start(options);
  return prepareEval(run, [subject]).perform();
}

/** Searches for a better description. Prints nothing and touches no file. */
export async function optimize(options: OptimizeOptions): Promise<OptimizeResult> {
  const settings = parseInput(searchOptions, options, optionName);
  const { run, subject } = start(options);
  return prepareOptimize(run, subject, {
    ...settings,
    proposer: {
      name: "custom",
      model: null,
      paid: false,
      priceOfProposal: () => null,
      mostCandidates: candidatesWanted,
      propose: async (brief) =>
        plainProposal(parseInput(strings, await options.proposer(brief), () => "the proposer's answer")),
    },
    patchFor: (description) => gitPatch("description", `${subject.skill.description}\n`, `${description}\n`),
  }).perform();
}

/** Splits cases as `optimize` does with the same seed. */
export function splitCases<T extends TriggerCase>(
  cases: readonly T[],
  options: { seed?: number } = {},
): Record<Split, T[]> {
  parseInput(caseList, cases, (field) => (field ? `cases.${field}` : "cases"));
  const { seed } = parseInput(trialSettings.pick({ seed: true }), options, optionName);
  // As in a search, a repeated case counts once. Its copies then go to its side.
  const copies = groupedBy(cases, caseId);
  const sides = split(prepareCases(cases, []), seed);
  const on = (side: Split): T[] => sides[side].flatMap(({ id }) => copies.get(id) ?? []);
  return { train: on("train"), validation: on("validation"), test: on("test") };
}

function start(options: EvaluateOptions): { run: Run; subject: Subject<TriggerCase> } {
  const {
    skill,
    siblings,
    cases,
    signal,
    agent: _,
    ...settings
  } = parseInput(evaluateOptions, options, optionName);
  const run = new Run({
    agent: {
      name: "custom",
      model: null,
      rehearsal: false,
      paid: false,
      stopsAtTarget: false,
      fingerprint: "",
      priceOfTrial: () => null,
      trial:
        (request) =>
        async ({ signal }) => ({
          loaded: parseInput(
            strings,
            await options.agent({ ...request, skills: namesAndDescriptions(request.skills), signal }),
            () => "the agent's answer",
          ),
        }),
    },
    settings,
    signal,
  });
  return { run, subject: { skill, siblings, cases } };
}
