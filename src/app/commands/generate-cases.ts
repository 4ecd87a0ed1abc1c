import { resolve } from "node:path";
import type { TriggerCase } from "../../core/cases/case.js";
import { countsWanted, type Drafter, type LabelCounts, totalOf } from "../../core/cases/drafts.js";
import type { Subject } from "../../core/cases/subject.js";
import { InputError } from "../../core/errors.js";
import type { DraftingDryRun, DraftingPlan, GenerateFields } from "../../core/schema/command-documents.js";
import { wholeNumber } from "../../core/schema/settings.js";
import { agentLabel } from "../../engine/agent-label.js";
import type { Budget } from "../../engine/calls/budget.js";
import { blindSkillOf, whyCannotDraft } from "../../engine/drafts/blind-skill.js";
import {
  borrowNegatives,
  countsOfRequest,
  type Drafted,
  draftCases,
  requestsNeededFor,
} from "../../engine/drafts/generate.js";
import { Run } from "../../engine/run.js";
import { displayPath, portablePath } from "../../files/fs/paths.js";
import type { JobOptions } from "../../files/runs/job.js";
import type { SkillFile } from "../../files/skills/skill-file.js";
import type { Context } from "../context.js";
import { DraftFile, sampleDrafts } from "../draft-file.js";
import type { Selection } from "../options.js";
import { Project } from "../project.js";
import { proposerChoice } from "../providers/choices.js";
import { Providers } from "../providers/providers.js";
import { checkLogin } from "../runs/agent-checks.js";

export const draftCount = wholeNumber(1, 200);

export interface GenerateOptions {
  selection: Selection;
  /** Only the proposer's and the limits matter, since no agent runs. */
  settings: JobOptions;
  count: number;
  /** Aims the drafts at the gaps of the description. */
  probe: boolean;
  dryRun: boolean;
}

export interface PreparedDrafting {
  project: Project;
  skill: SkillFile;
  /** Without a model, siblings' positives become negatives. */
  hasModel: boolean;
  dryRunFields: DraftingDryRun;
  /** `after` are the budgets of the skills before it, which use up the same limit. */
  perform(after?: readonly Budget[]): Promise<FinishedDrafting>;
}

export interface FinishedDrafting {
  fields: GenerateFields;
  file: string | null;
  /** The skill's cases, with the new ones. */
  all: TriggerCase[];
  failed: boolean;
  /** Null if no model was asked. */
  run: Run | null;
}

export type SkillSubject = Subject<TriggerCase> & { skill: SkillFile };

/** Makes every free check. Nothing is spent or written before `perform`. */
export async function prepareDrafting(options: GenerateOptions, context: Context): Promise<PreparedDrafting> {
  const project = new Project(options.selection, context);
  const subject = loadSubject(
    project,
    project.onlySkill(", or give --all for every skill that has too few cases"),
  );
  const drafter = await createDrafter(options, context);
  const wanted = countsWanted(subject.cases, options.count);
  // Without a model only negatives can be had, so one at least is sought.
  if (!drafter) wanted.negatives ||= 1;
  return prepareForSkill({ project, subject, drafter, wanted }, options, context);
}

export function prepareForSkill(
  {
    project,
    subject,
    drafter,
    wanted,
  }: { project: Project; subject: SkillSubject; drafter: Drafter | null; wanted: LabelCounts },
  { selection, settings, probe }: Omit<GenerateOptions, "count">,
  { signal, redact, warnings }: Context,
): PreparedDrafting {
  const { skill } = subject;
  const file = new DraftFile(project, skill, selection.cases);
  const pathOf = (path: string): string => portablePath(project.finder.dir, path);
  const plannedPath = pathOf(file.check(sampleDrafts(probe)));
  const plan = planDrafting(drafter, subject, wanted, settings.maxCostUsd);

  const draft = async (run: Run | null): Promise<Drafted> => {
    if (!drafter || !run) {
      const borrowed = borrowNegatives(subject, wanted.negatives);
      // A skill with no cases gets a starter file, even an empty one.
      if (borrowed.kept.length > 0 || subject.cases.length === 0) file.add(borrowed.kept);
      return borrowed;
    }
    const drafted = await draftCases(run, subject, { wanted, drafter, probe }, (cases) => file.add(cases));
    if (drafted.kept.length < totalOf(wanted))
      run.warn(
        `${drafted.kept.length} of ${totalOf(wanted)} cases were drafted. ${drafted.failure ?? "The model gave too few that are new and fit. Try a stronger one."}`,
      );
    return drafted;
  };
  return {
    project,
    skill,
    hasModel: drafter !== null,
    dryRunFields: { skill: skill.name, dryRun: true, plan, path: plannedPath },
    async perform(after) {
      const run =
        drafter && new Run({ agent: agentLabel(drafter), settings, signal, redact, warnings, after });
      if (run && after) run.topic = skill.name;
      const drafted = await draft(run);
      const { path, created } = file;
      const fields = {
        skill: skill.name,
        ...summarizeDrafts(drafted, plan),
        path: path && pathOf(path),
        created,
      };
      const failed = drafted.failure !== null || (drafter !== null && drafted.kept.length === 0);
      return { fields, file: path, all: [...subject.cases, ...fields.cases], failed, run };
    },
  };
}

export function loadSubject(project: Project, skill: SkillFile): SkillSubject {
  const cases = project.casesToAddTo(skill);
  const siblings = project.siblingsOf(skill).map((sibling) => project.withPositives(sibling));
  return { skill, cases, siblings };
}

/** Throws unless its model can be used. */
export async function createDrafter(
  { settings, probe, dryRun }: Omit<GenerateOptions, "count">,
  context: Context,
): Promise<Drafter | null> {
  const { warn } = context;
  const { name, model } = proposerChoice(settings);
  if (name === "local" && settings.proposerModel !== undefined)
    warn(`${model} is not asked, since no proposer has a language model. Name one with --proposer.`);
  // No agent runs, so --price is that of the proposer's model.
  const providers = new Providers({ ...settings, model }, context, { cwd: resolve(), offline: dryRun, warn });
  const drafter = await providers.drafter();
  if (probe && !drafter)
    throw new InputError("--probe needs a model to write the cases. Name one, as with --proposer claude.");
  if (drafter) checkLogin(drafter, { dryRun });
  return drafter;
}

/** Throws unless the model can draft, and within the limit on cost. */
function planDrafting(
  drafter: Drafter | null,
  subject: SkillSubject,
  wanted: LabelCounts,
  maxCostUsd: number | undefined,
): DraftingPlan {
  if (!drafter)
    return { ...wanted, proposer: { name: "local", model: null }, billing: null, likelyCostUsd: 0 };
  const obstacle = whyCannotDraft(drafter, subject.skill, [], displayPath(subject.skill.path));
  if (obstacle) throw new InputError(obstacle);
  const price = drafter.priceOf(blindSkillOf(subject), countsOfRequest(wanted));
  if (price === null && maxCostUsd !== undefined)
    throw new InputError(
      "--max-cost-usd cannot hold, since the model's price is unknown. Give it with --price, or limit the cases with --count.",
    );
  return {
    ...wanted,
    proposer: { name: drafter.name, model: drafter.model },
    billing: drafter.status?.billing ?? null,
    likelyCostUsd: price && Number((price * requestsNeededFor(wanted)).toFixed(4)),
  };
}

function summarizeDrafts(
  { kept, dropped, calls, costUsd }: Drafted,
  { proposer, likelyCostUsd }: DraftingPlan,
): Pick<GenerateFields, "proposer" | "cases" | "dropped" | "usage"> {
  const cases = kept.map(({ query, shouldTrigger, expectedSkill = null, modelLabelled = false }) => ({
    query,
    shouldTrigger,
    expectedSkill,
    modelLabelled,
  }));
  const usage = { proposerCalls: calls, costUsd: likelyCostUsd === null ? null : Number(costUsd.toFixed(8)) };
  return { proposer, cases, dropped, usage };
}
