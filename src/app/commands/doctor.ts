import { resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Agent, OfferedSkill } from "../../core/ports.js";
import { type AgentName, PROGRAMS } from "../../core/provider-names.js";
import type { AgentHealth, DoctorFields } from "../../core/schema/command-documents.js";
import type { SkillVisibility } from "../../core/skills/listing.js";
import type { JobOptions } from "../../files/runs/job.js";
import type { Environment } from "../../io/environment.js";
import { isOnPath } from "../../io/process/find-program.js";
import type { Context } from "../context.js";
import type { Selection } from "../options.js";
import { Project } from "../project.js";
import { Providers } from "../providers/providers.js";

/** A skill, and all the skills of a trial of it. */
type OfferedSkills = [skill: OfferedSkill, ...siblings: OfferedSkill[]];

/** The agents to check when none is named: every program on the PATH, or else `local`. */
export function findInstalledAgents(env: Environment): { agents: AgentName[]; notInstalled: string[] } {
  const installed = PROGRAMS.filter((name) => isOnPath(name, env));
  return {
    agents: installed.length > 0 ? installed : ["local"],
    notInstalled: PROGRAMS.filter((name) => !installed.includes(name)),
  };
}

export async function diagnoseAgents(
  selection: Selection,
  agents: readonly JobOptions[],
  context: Context,
): Promise<Omit<DoctorFields, "notInstalled">> {
  const offers = findOffers(selection, context);
  const results: AgentHealth[] = [];
  for (const options of agents) results.push(await diagnoseAgent(options, offers, context));
  return { ok: results.every(({ problems }) => problems.length === 0), agents: results };
}

function findOffers(selection: Selection, context: Context): OfferedSkills[] {
  const { skill, exclude = [] } = selection;
  const project = new Project(selection, context);
  const skills =
    skill === undefined
      ? project.finder.all().filter(({ name }) => !exclude.includes(name))
      : project.skills();
  if (skills.length === 0)
    context.warn(`No skill was found, so only the agents are checked. ${project.finder.noSkillsHint()}`);
  return skills.map((one) => [project.withSource(one), ...project.siblingsOf(one).map(project.withSource)]);
}

async function diagnoseAgent(
  options: JobOptions,
  offers: readonly OfferedSkills[],
  context: Context,
): Promise<AgentHealth> {
  const { redact, warn } = context;
  const result: AgentHealth = {
    name: options.agent,
    model: options.model ?? null,
    version: null,
    billing: null,
    problems: [],
    skills: [],
  };
  // The local model is not downloaded just to be looked at.
  const settings = { cwd: resolve(), offline: options.agent === "local", warn };
  try {
    const agent = await new Providers(options, context, settings).agent(offers[0] ?? []);
    const { version = null, billing = null, problem = null } = agent.status ?? {};
    Object.assign(result, { model: agent.model, version, billing });
    const refused = problem ?? (await agent.checkServer?.(context.signal));
    if (refused) result.problems.push(redact(refused));
    for (const offer of offers) result.skills.push(await findVisibility(agent, offer, context));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    result.problems.push(error.message);
  }
  // An author who hides a skill from the model has no fault to mend.
  const byChoice = (index: number): boolean =>
    offers[index]?.[0].source?.hiddenBy != null && result.skills[index]?.visibility === "hidden";
  const report = (what: string, skills: readonly SkillVisibility[]): void => {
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

async function findVisibility(
  agent: Agent,
  offer: OfferedSkills,
  { signal, redact }: Context,
): Promise<SkillVisibility> {
  const [{ name, description }] = offer;
  const seen = await agent.listing?.(offer, signal);
  if (seen instanceof Error)
    throw new InputError(`What ${agent.name} lists could not be seen: ${redact(seen.message)}`);
  const whole: SkillVisibility = {
    name,
    visibility: "shown",
    listedAs: name,
    text: description,
    cause: null,
    copies: [],
  };
  return seen?.skills.find((skill) => skill.name === name) ?? whole;
}
