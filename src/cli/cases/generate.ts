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
import { checkWritable, writeText } from "../../files/text-file.js";
import { modelDrafter } from "../../proposers/drafter.js";
import { draftingPlanText, generatedText } from "../../report/generated-text.js";
import { redact } from "../environment.js";
import type { GenerateFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { commandLine } from "../next-steps.js";
import { optionsByAgent } from "../providers/choices.js";
import { Providers } from "../providers/providers.js";
import { Scope, throwIfAny } from "../scope.js";

const MOST_CASES = 200;

export async function casesGenerateCommand(
  flags: GenerateFlags,
  { output, signal }: Invocation,
): Promise<number> {
  const count = parseInput(wholeNumber(1, MOST_CASES), flags.count, () => "--count");
  const [options, ...others] = optionsByAgent(flags);
  if (others.length > 0) throw new InputError("cases generate takes one agent and one model.");
  const scope = new Scope(flags, output.warn);
  const [skill] = scope.skills();
  const subject = {
    skill,
    cases: existingCases(scope, skill, flags.cases),
    siblings: scope.siblingsOf(skill).map((sibling) => scope.withPositives(sibling)),
  };
  const wanted = countsWanted(subject.cases, count);
  const dryRun = flags.dryRun ?? false;
  const writer = await new Providers(options, {
    cwd: resolve(),
    signal,
    offline: dryRun,
    note: output.note,
    warn: output.warn,
  }).writer();
  const drafter = writer && modelDrafter(writer.provider, writer.model);

  // The file is looked at anew, since the author may edit it while the model writes.
  const destination = (cases: readonly TriggerCase[]): Destination =>
    destinationOf(skill, cases, scope.cases, flags.cases);
  const samples = [true, false].map((shouldTrigger) => ({
    query: "A trial.",
    shouldTrigger,
    modelLabelled: true,
  }));
  const planned = destination(samples).path;
  checkWritable(planned);
  const proposer = { name: drafter?.name ?? "local", model: drafter?.model ?? null };
  const likelyCostUsd = drafter ? checkedPrice(drafter, subject, wanted, options.maxCostUsd, dryRun) : 0;
  const plan = { ...wanted, proposer, billing: drafter?.standing?.billing ?? null, likelyCostUsd };
  const pathOf = (path: string): string => portablePath(scope.finder.dir, path);
  if (dryRun) {
    output.result(
      { skill: skill.name, dryRun, plan, path: pathOf(planned) },
      (terminal) =>
        `${draftingPlanText(terminal, plan)}\nThis was a dry run: no model was called, and nothing was written.`,
    );
    return EXIT.done;
  }

  if (drafter) output.live((terminal) => draftingPlanText(terminal, plan));
  const limits = { maxCostUsd: options.maxCostUsd ?? null, signal, redact };
  const drafted = drafter
    ? await draftCases(subject, wanted, drafter, limits)
    : borrowNegatives(subject, wanted.negatives);
  if (drafter) warnOfShortfall(drafted, count, output.warn);
  const isStarter = !drafter && subject.cases.length === 0;
  const saved = drafted.kept.length > 0 || isStarter ? save(drafted.kept, destination) : null;

  const cases = drafted.kept.map(({ query, shouldTrigger, expectedSkill = null, modelLabelled = false }) => ({
    query,
    shouldTrigger,
    expectedSkill,
    modelLabelled,
  }));
  const usage = {
    proposerCalls: drafted.calls,
    costUsd: likelyCostUsd === null ? null : Number(drafted.costUsd.toFixed(8)),
  };
  const result = { skill: skill.name, proposer, cases, dropped: drafted.dropped, usage };
  const scopeFlags = [
    ...(flags.dir === "." ? [] : ["--dir", flags.dir]),
    "--skill",
    flags.skill,
    ...(flags.cases === undefined ? [] : ["--cases", flags.cases]),
  ];
  const all = [...subject.cases, ...cases];
  const next = {
    evaluate: commandLine("eval", ...scopeFlags),
    withModel: commandLine("cases", "generate", ...scopeFlags, "--proposer", "claude"),
  };
  output.result(
    { ...result, path: saved && pathOf(saved.path), created: saved?.isNew ?? false },
    (terminal) => generatedText(terminal, { ...result, file: saved && shown(saved.path), all, next }),
  );
  return drafted.failure !== null || (drafter && cases.length === 0) ? EXIT.noResult : EXIT.done;
}

function existingCases(scope: Scope, skill: SkillFile, given: string | undefined): TriggerCase[] {
  const suite = given === undefined || existsSync(given) ? scope.suiteOf(skill) : scope.cases.suiteOf(skill);
  throwIfAny(suite.errors);
  return suite.cases;
}

/** Throws unless the model can draft within the limit. */
function checkedPrice(
  drafter: Drafter,
  subject: Subject<TriggerCase> & { skill: SkillFile },
  wanted: Counts,
  maxCostUsd: number | undefined,
  dryRun: boolean,
): number | null {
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
  return price && Number((price * asksFor(wanted)).toFixed(4));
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
