// Asks one agent for its version, its login and its list of skills.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { formatDiagnostic } from "../../core/diagnostics.js";
import { InputError } from "../../core/errors.js";
import type { AgentHealth } from "../../core/schema/command-documents.js";
import { portablePath } from "../../files/fs/paths.js";
import type { Installation } from "../../files/installed/installation.js";
import { gatherReplica } from "../../files/installed/replica.js";
import type { JobOptions } from "../../files/runs/job.js";
import type { SkillEntry } from "../../files/skills/finder.js";
import { formatPrograms, isInUse, Placements, shareCauses } from "../../lint/placements.js";
import type { Context } from "../context.js";
import { homeFolder } from "../environment.js";
import { modelFor } from "../installed/overrides.js";
import type { Project } from "../project.js";
import { agentChoice } from "../providers/choices.js";
import { Providers } from "../providers/providers.js";
import { type PlannedReplica, planReplicas } from "./plan.js";
import { judgeUnreadable } from "./unreadable.js";
import { judgeListing, type SkillVerdict } from "./verdicts.js";

/** Filled in step by step, so that an error does not lose what is known. */
export interface Findings extends Omit<AgentHealth, "name" | "skills"> {
  verdicts: SkillVerdict[];
}

interface Parts {
  options: JobOptions;
  project: Project;
  entries: readonly SkillEntry[];
  context: Context;
  findings: Findings;
}

/** A program is started in a replica of the user's own set-up. */
export async function examineProgram(installation: Installation, parts: Parts): Promise<void> {
  const { options, project, entries, context, findings } = parts;
  findings.installFolder = portablePath(realpathSync(project.finder.dir), installation.setUp.installFolder);
  // The result names the model, so no note need do so.
  const choice = {
    ...agentChoice(options),
    model: modelFor(options, installation, { note: () => {}, warn: context.warn }),
  };
  const harness = await providersFor(parts).harness(installation.program, choice, null);
  const files = project.finder.readableWithWarnings(
    entries.filter(({ file }) => !(file instanceof InputError)),
  );
  const planned = planReplicas(installation, files, project);
  const isAsItIs = ({ added }: PlannedReplica): boolean => added.length === 0;
  const hasUnreadable = entries.some((entry) => entry.file instanceof InputError && installation.has(entry));
  if (planned.length === 0 || (hasUnreadable && !planned.some(isAsItIs)))
    planned.push({ added: [], skills: [] });
  const { listInReplicas } = await import("../../agents/harness/replica-listings.js");
  const { status, model, listings } = await listInReplicas(
    harness,
    planned.map(
      ({ added }) =>
        () =>
          gatherReplica(installation, added),
    ),
    files,
    context.signal,
  );
  Object.assign(findings, { model, version: status.version, billing: status.billing });
  if (status.problem) findings.problems.push(context.redact(status.problem));
  findings.problems.push(...(installation.setUp.faults ?? []).map(formatDiagnostic));

  const examination = { adapter: harness.adapter, installation, project };
  const seen = listings.map((listing) => {
    if (listing instanceof Error) throw unseenError(listing, parts);
    return listing;
  });
  const asItIs = seen[planned.findIndex(isAsItIs)] ?? [];
  const verdicts = [
    ...planned.flatMap(({ skills }, index) => judgeListing(skills, seen[index] ?? [], examination)),
    ...entries.flatMap((entry) =>
      entry.file instanceof InputError ? judgeUnreadable(entry, entry.file, asItIs, examination) : [],
    ),
  ];
  const order = new Map(entries.map((entry, index) => [project.pathOf(entry), index]));
  findings.verdicts = verdicts.sort(
    (a, b) => (order.get(a.skill.path) ?? 0) - (order.get(b.skill.path) ?? 0),
  );
}

/** Any other agent has no skills of its own, and lists those that a trial offers. */
export async function examineAgent(parts: Parts): Promise<void> {
  const { project, entries, context, findings } = parts;
  const offers = project.finder
    .readableWithWarnings(entries)
    .map((file) => ({ file, offer: [file, ...project.siblingsOf(file)].map(project.withSource) }));
  const agent = await providersFor(parts).agent(offers[0]?.offer ?? []);
  const { version = null, billing = null, problem = null } = agent.status ?? {};
  Object.assign(findings, { model: agent.model, version, billing });
  const refused = problem ?? (await agent.checkServer?.(context.signal));
  if (refused) findings.problems.push(context.redact(refused));

  const { env, warn } = context;
  const placements = new Placements(project.finder, { env, home: homeFolder(env), warn });
  for (const { file, offer } of offers) {
    const { name, description } = file;
    const listing = await agent.listing?.(offer, context.signal);
    if (listing instanceof Error) throw unseenError(listing, parts);
    const whole = {
      name,
      visibility: "shown" as const,
      listedAs: name,
      text: description,
      cause: null,
      copies: [],
    };
    const seen = listing?.skills.find((skill) => skill.name === name) ?? whole;
    const path = project.pathOf(file);
    const advice = shareCauses(placements.of(file, placements.programsNear(file)).filter(isInUse))
      .filter(({ kind }) => kind !== "field" || seen.visibility === "shown")
      .map(
        (cause) =>
          `Its description does not reach ${formatPrograms(cause.programs)}. ${formatDiagnostic(cause)}`,
      );
    findings.verdicts.push({
      skill: { ...seen, path, installed: null, file: seen.cause === null ? null : path, advice },
      kind: null,
      isByChoice: seen.visibility === "hidden" && offer[0]?.source.hiddenBy != null,
    });
  }
}

function providersFor({ options, context }: Parts): Providers {
  // The local model is not downloaded just to be looked at.
  return new Providers(options, context, {
    cwd: resolve(),
    offline: options.agent === "local",
    warn: context.warn,
  });
}

function unseenError({ message }: Error, { options, context }: Parts): InputError {
  return new InputError(`What ${options.agent} lists could not be seen: ${context.redact(message)}`);
}
