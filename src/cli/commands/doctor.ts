import { resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Sighting } from "../../core/listing.js";
import type { Agent, OfferedSkill } from "../../core/ports.js";
import { PROGRAMS } from "../../core/provider-names.js";
import type { JobOptions } from "../../files/runs/job.js";
import { isOnPath } from "../../processes/find-program.js";
import { type Checkup, doctorText } from "../../report/doctor-text.js";
import type { Step } from "../../report/steps.js";
import { redact, userEnvironment } from "../environment.js";
import type { DoctorFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { agentArgs, commandLine, selectionArgs, typedCommand } from "../output/command-line.js";
import { optionsByAgent } from "../providers/choices.js";
import { Providers } from "../providers/providers.js";
import { Scope } from "../scope.js";

/** A skill, and all the skills of a trial of it. */
type Offer = [skill: OfferedSkill, ...siblings: OfferedSkill[]];

export async function doctorCommand(flags: DoctorFlags, invocation: Invocation): Promise<number> {
  const { output } = invocation;
  const missing = flags.agent ? [] : PROGRAMS.filter((name) => !isOnPath(name, userEnvironment().env));
  const agents = flags.agent ?? PROGRAMS.filter((name) => !missing.includes(name));
  const byAgent = optionsByAgent({ ...flags, agent: agents.length > 0 ? agents : ["local"] });
  const offers = offersIn(flags, output.warn);
  const checkups: Checkup[] = [];
  for (const options of byAgent) checkups.push(await checkup(options, offers, invocation));
  const ok = checkups.every(({ problems }) => problems.length === 0);
  output.result(
    { ok, agents: checkups, notInstalled: missing },
    (terminal) => doctorText(terminal, checkups, missing),
    [
      ok
        ? priceStep(flags, byAgent[0])
        : { purpose: "To check again, once that is mended", command: typedCommand() },
    ],
  );
  return ok ? EXIT.done : EXIT.checkFailed;
}

function priceStep(flags: DoctorFlags, options: JobOptions): Step {
  return {
    purpose: `To see what scoring on ${options.agent} would take`,
    command: commandLine("eval", ...selectionArgs(flags), ...agentArgs(options, flags.dir), "--dry-run"),
  };
}

function offersIn(flags: DoctorFlags, warn: (message: string) => void): Offer[] {
  const { skill, exclude = [] } = flags;
  const scope = new Scope(flags, warn);
  const skills =
    skill === undefined ? scope.finder.all().filter(({ name }) => !exclude.includes(name)) : scope.skills();
  if (skills.length === 0)
    warn(`No skill was found, so only the agents are checked. ${scope.finder.cureForNone()}`);
  return skills.map((one) => [scope.withSource(one), ...scope.siblingsOf(one).map(scope.withSource)]);
}

async function checkup(
  options: JobOptions,
  offers: readonly Offer[],
  { output, signal }: Invocation,
): Promise<Checkup> {
  const result: Checkup = {
    name: options.agent,
    model: options.model ?? null,
    version: null,
    billing: null,
    problems: [],
    skills: [],
  };
  // The local model is not downloaded just to be looked at.
  const context = {
    cwd: resolve(),
    signal,
    offline: options.agent === "local",
    note: output.note,
    warn: output.warn,
  };
  try {
    const agent = await new Providers(options, context).agent(offers[0] ?? [], null);
    const { version = null, billing = null, problem = null } = agent.standing ?? {};
    Object.assign(result, { model: agent.model, version, billing });
    const refused = problem ?? (await agent.checkServer?.(signal));
    if (refused) result.problems.push(redact(refused));
    for (const offer of offers) result.skills.push(await sightingOf(agent, offer, signal));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    result.problems.push(error.message);
  }
  // An author who hides a skill from the model has no fault to mend.
  const byChoice = (index: number): boolean =>
    offers[index]?.[0].source?.hiddenBy != null && result.skills[index]?.visibility === "hidden";
  const report = (what: string, skills: readonly Sighting[]): void => {
    if (skills.length > 0) result.problems.push(`${what}: ${skills.map(({ name }) => name).join(", ")}.`);
  };
  report(
    "Not shown as written",
    result.skills.filter(({ visibility }, index) => visibility !== "shown" && !byChoice(index)),
  );
  report(
    "Another copy, perhaps built into the agent, would take the requests of",
    result.skills.filter(({ copies }) => copies.length > 0),
  );
  return result;
}

async function sightingOf(agent: Agent, offer: Offer, signal: AbortSignal): Promise<Sighting> {
  const [{ name, description }] = offer;
  const seen = await agent.listing?.(offer, signal);
  if (seen instanceof Error)
    throw new InputError(`What ${agent.name} lists could not be seen: ${redact(seen.message)}`);
  const whole: Sighting = {
    name,
    visibility: "shown",
    listedAs: name,
    text: description,
    cause: null,
    copies: [],
  };
  return seen?.skills.find((sighting) => sighting.name === name) ?? whole;
}
