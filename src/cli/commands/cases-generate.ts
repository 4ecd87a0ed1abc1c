import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { TriggerCase } from "../../core/cases.js";
import { type Counts, countsWanted, type Drafter } from "../../core/drafts.js";
import { InputError, parseInput } from "../../core/errors.js";
import { wholeNumber } from "../../core/settings.js";
import type { Subject } from "../../core/subject.js";
import { asksFor, borrowNegatives, type Drafted, draftBrief, draftCases } from "../../engine/drafting.js";
import { ownFormatText } from "../../files/cases/own-format.js";
import { type Destination, destinationOf } from "../../files/cases/saving.js";
import { portablePath, shown } from "../../files/paths.js";
import type { SkillFile } from "../../files/skill-file.js";
import { checkWritable, writeText } from "../../files/writing.js";
import { modelDrafter } from "../../proposers/drafter.js";
import {
  type DraftingPlan,
  draftingPlanText,
  type Generated,
  generatedText,
} from "../../report/generated-text.js";
import { redact } from "../environment.js";
import type { GenerateFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { afterDryRun } from "../output/next-steps.js";
import { optionsByAgent, proposerChoice } from "../providers/choices.js";
import { Providers } from "../providers/providers.js";
import { Scope, throwIfAny } from "../scope.js";

const MOST_CASES = 200;

/** These stand in for the drafts, so that their file is known to be fit before anything is spent. */
const SAMPLES = [true, false].map((shouldTrigger) => ({
  query: "A trial.",
  shouldTrigger,
  modelLabelled: true,
}));

type SkillSubject = Subject<TriggerCase> & { skill: SkillFile };

export async function casesGenerateCommand(flags: GenerateFlags, invocation: Invocation): Promise<number> {
  const { output, signal } = invocation;
  const count = parseInput(wholeNumber(1, MOST_CASES), flags.count, () => "--count");
  const scope = new Scope(flags, output.warn);
  const subject = subjectOf(scope, flags.cases);
  const drafter = await drafterFor(flags, invocation);
  const wanted = countsWanted(subject.cases, count);
  // Without a model only negatives can be had, so one at least is sought.
  if (!drafter) wanted.negatives ||= 1;

  // The file is looked at anew, since the author may edit it while the model writes.
  const destination = (cases: readonly TriggerCase[]): Destination =>
    destinationOf(subject.skill, cases, scope, flags.cases);
  const planned = destination(SAMPLES).path;
  checkWritable(planned);
  const plan = planOf(drafter, subject, wanted, flags);
  const pathOf = (path: string): string => portablePath(scope.finder.dir, path);
  if (flags.dryRun) {
    output.result(
      { skill: subject.skill.name, dryRun: true, plan, path: pathOf(planned) },
      (terminal) =>
        `${draftingPlanText(terminal, plan)}\nThis was a dry run: no model was called, and nothing was written.`,
      afterDryRun(),
    );
    return EXIT.done;
  }

  if (drafter) output.live((terminal) => draftingPlanText(terminal, plan));
  const drafted = drafter
    ? await draftCases(subject, wanted, drafter, { maxCostUsd: flags.maxCostUsd ?? null, signal, redact })
    : borrowNegatives(subject, wanted.negatives);
  if (drafter) warnOfShortfall(drafted, count, output.warn);
  const isStarter = !drafter && subject.cases.length === 0;
  const saved = drafted.kept.length > 0 || isStarter ? save(drafted.kept, destination) : null;

  const result = { skill: subject.skill.name, ...resultOf(drafted, plan) };
  const all = [...subject.cases, ...result.cases];
  output.result(
    { ...result, path: saved && pathOf(saved.path), created: saved?.isNew ?? false },
    (terminal) => generatedText(terminal, { ...result, file: saved && shown(saved.path), all }),
    [
      !drafter && {
        purpose: "To have a model draft them",
        command: scope.draftCommandFor(subject.skill),
      },
      all.some(({ shouldTrigger }) => shouldTrigger) && {
        purpose: "To score the description",
        command: scope.commandFor(["eval"]),
      },
    ],
  );
  return drafted.failure !== null || (drafter && drafted.kept.length === 0) ? EXIT.noResult : EXIT.done;
}

function subjectOf(scope: Scope, given: string | undefined): SkillSubject {
  const skill = scope.onlySkill();
  const suite = given === undefined || existsSync(given) ? scope.suiteOf(skill) : scope.cases.suiteOf(skill);
  throwIfAny(suite.errors);
  const siblings = scope.siblingsOf(skill).map((sibling) => scope.withPositives(sibling));
  return { skill, cases: suite.cases, siblings };
}

async function drafterFor(flags: GenerateFlags, { output, signal }: Invocation): Promise<Drafter | null> {
  const [options, ...others] = optionsByAgent(flags);
  if (others.length > 0) throw new InputError("cases generate takes one agent and one model.");
  const { name, model } = proposerChoice(options);
  if (name === "local" && flags.proposerModel !== undefined)
    output.warn(`${model} is not asked, since no proposer has a language model. Name one with --proposer.`);
  const context = {
    cwd: resolve(),
    signal,
    offline: flags.dryRun ?? false,
    note: output.note,
    warn: output.warn,
  };
  // No agent runs, so --price is that of the proposer's model.
  const writer = await new Providers({ ...options, model }, context).writer();
  return writer && modelDrafter(writer.provider, writer.model);
}

/** Throws unless the model can draft, and within the limit on cost. */
function planOf(
  drafter: Drafter | null,
  subject: SkillSubject,
  wanted: Counts,
  { maxCostUsd, dryRun }: GenerateFlags,
): DraftingPlan {
  if (!drafter)
    return { ...wanted, proposer: { name: "local", model: null }, billing: null, likelyCostUsd: 0 };
  const brief = draftBrief(subject, wanted);
  if (!/[\p{L}\p{N}]/u.test(brief.body.replace(/^#.*/gm, ""))) {
    throw new InputError(
      `${shown(subject.skill.path)} says nothing beside its description, and cases made from that would flatter it. Write the skill's body first.`,
    );
  }
  if (drafter.standing?.problem && !dryRun) throw new InputError(drafter.standing.problem);
  const price = drafter.priceOf(brief);
  if (price === null && maxCostUsd !== undefined)
    throw new InputError(
      "--max-cost-usd cannot hold, since the model's price is unknown. Give it with --price, or limit the cases with --count.",
    );
  return {
    ...wanted,
    proposer: { name: drafter.name, model: drafter.model },
    billing: drafter.standing?.billing ?? null,
    likelyCostUsd: price && Number((price * asksFor(wanted)).toFixed(4)),
  };
}

function resultOf(
  { kept, dropped, calls, costUsd }: Drafted,
  { proposer, likelyCostUsd }: DraftingPlan,
): Pick<Generated, "proposer" | "cases" | "dropped" | "usage"> {
  const cases = kept.map(({ query, shouldTrigger, expectedSkill = null, modelLabelled = false }) => ({
    query,
    shouldTrigger,
    expectedSkill,
    modelLabelled,
  }));
  const usage = { proposerCalls: calls, costUsd: likelyCostUsd === null ? null : Number(costUsd.toFixed(8)) };
  return { proposer, cases, dropped, usage };
}

function warnOfShortfall({ kept, failure }: Drafted, count: number, warn: (message: string) => void): void {
  if (kept.length < count)
    warn(
      `${kept.length} of ${count} cases were drafted. ${failure ?? "The model gave too few that are new and fit. Try a stronger one."}`,
    );
}

/** Drafts that were paid for are printed if they cannot be saved. */
function save(
  cases: readonly TriggerCase[],
  destination: (cases: readonly TriggerCase[]) => Destination,
): Destination {
  try {
    const found = destination(cases);
    writeText(found.path, found.text);
    return found;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${error.message} These are the cases, to save by hand:\n${ownFormatText(cases)}`);
  }
}
