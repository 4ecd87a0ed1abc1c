// A skill with its siblings and cases: read from disk by `loadSkill`, or given by the program.
import { z } from "zod";
import type { Context } from "../app/context.js";
import { InstalledOffers } from "../app/installed/installed-offers.js";
import type { RunOptions } from "../app/options.js";
import { Project, throwIfAny } from "../app/project.js";
import { inputsOf } from "../app/runs/jobs.js";
import { triggerCase } from "../core/cases/case.js";
import type { Sibling } from "../core/cases/sibling-negatives.js";
import { parseInput } from "../core/errors.js";
import type { ListedSkill, Skill } from "../core/ports.js";
import { hasModel } from "../core/provider-names.js";
import { type InstalledPlace, installedPlace, skillOverride } from "../core/skills/installed.js";
import { type SkillSource, skillSource } from "../core/skills/source.js";
import type { JobSubject } from "../files/runs/job.js";
import { oneLine } from "../util/text.js";
import { withContext } from "./call.js";
import { parseOptions, parseRunOptions, parseSelection, selectionOptions, text } from "./options.js";
import type { InstalledOption, ProjectOptions, TriggerCase } from "./types.js";

/** Where `loadSkill` looked, and what it had to say. A run takes these over. */
const loadedFrom = z.object({
  dir: z.string(),
  cases: z.string().nullable(),
  siblings: z.array(z.string()),
  exclude: z.array(z.string()),
  installed: z.boolean().optional(),
  warnings: z.array(z.string()),
});

interface FromDisk {
  /** Its SKILL.md, relative to `dir`. */
  path: string;
  /** What an agent with a model is given of its files. Pass it on as it is. */
  source: SkillSource;
}

export interface LoadedSkill {
  skill: Skill & FromDisk & { loadedFrom: z.infer<typeof loadedFrom> };
  /** The author's have their positive cases, if those could be read. The others say where they are `installed`. */
  siblings: (ListedSkill & FromDisk & { cases?: TriggerCase[]; installed?: InstalledPlace })[];
  /** Empty if it has none. */
  cases: TriggerCase[];
}

export type LoadSkillOptions = Omit<ProjectOptions, "skill"> & InstalledOption;

/** Finds a skill by its name, its folder or its SKILL.md, with its siblings and cases, as the commands do. */
export function loadSkill(name: string, options: LoadSkillOptions = {}): Promise<LoadedSkill> {
  return withContext(options, (context) => {
    const skill = parseInput(text, name, () => "the skill's name");
    const selection = { ...parseSelection(options).selection, skill };
    const project = new Project(selection, context);
    const [file] = project.skills();
    const suite = project.suiteOf(file);
    throwIfAny(suite.errors);
    const found = project.siblingsOf(file).map((sibling) => project.withPositives(sibling));
    project.warnOfUnusedExclusions();
    const [own] = project.forRun([{ skill: file, siblings: found, cases: suite.cases }]) as [JobSubject];
    const { dir, cases, siblings, exclude, installed } = inputsOf(selection, []);
    // The agent is not known yet. A program will take its own in place of these.
    const [subject] = installed ? new InstalledOffers("local", selection, context).addTo(own) : [own];
    const from = {
      dir,
      cases,
      siblings,
      exclude,
      ...(installed && { installed }),
      warnings: context.warnings.list,
    };
    return { ...subject, skill: { ...subject.skill, loadedFrom: from } } as LoadedSkill;
  });
}

export const caseList = z.array(triggerCase);

// A program's own skills may have other fields of these names, which are then ignored.
const listedSkill = z.object({
  name: text,
  description: text.transform(oneLine),
  path: z.string().optional().catch(undefined),
  source: skillSource.optional().catch(undefined),
  installed: installedPlace.optional().catch(undefined),
  override: skillOverride.optional().catch(undefined),
});

const subjectOptions = z
  .object({
    skill: listedSkill.extend({
      body: z.string().default(""),
      loadedFrom: loadedFrom.optional().catch(undefined),
    }),
    siblings: z.array(listedSkill.extend({ cases: caseList.optional() })).default([]),
    cases: caseList.optional(),
  })
  .refine(
    ({ skill, siblings }) => new Set([skill, ...siblings].map(({ name }) => name)).size > siblings.length,
    {
      path: ["siblings"],
      error: "expected the skill and each sibling to have a name of its own",
    },
  );

/** The subject has a `path` only if its skill came from `loadSkill`. */
export function parseSubject(
  options: object,
  context: Context,
  kind: { dryRun: boolean; proposes?: boolean; drafts?: boolean },
): { subject: JobSubject; runOptions: RunOptions } {
  const { skill, siblings, cases = [] } = parseOptions(subjectOptions, options);
  const { loadedFrom: from, body } = skill;
  const selection = from ? { ...from, skill: skill.path, cases: from.cases ?? undefined } : { dir: "." };
  const { installed: isInstalled = from?.installed } = parseOptions(
    selectionOptions.pick({ installed: true }),
    options,
  );
  const runOptions = parseRunOptions(options, { ...selection, installed: isInstalled }, kind);
  for (const warning of from?.warnings ?? []) context.warn(warning);

  const needsFiles = hasModel(runOptions.agents[0].agent);
  const toOffered = (
    { name, description, path, source, installed, override }: z.infer<typeof listedSkill>,
    text = "",
  ): Sibling => ({
    name,
    description,
    ...(from && source && path !== undefined && { path }),
    ...(installed && { installed }),
    ...(override && isInstalled && { override }),
    ...(source ? { source } : needsFiles && { source: sourceFor({ name, description, body: text }) }),
  });
  const subject = {
    skill: { ...toOffered(skill, body), body },
    siblings: siblings
      .filter(({ installed }) => !installed || isInstalled !== false)
      .map((sibling) => ({ ...toOffered(sibling), cases: sibling.cases })),
    cases,
  };
  return { subject, runOptions };
}

/** An agent with a model reads a SKILL.md, so a skill that has none is given one. JSON strings are valid YAML. */
function sourceFor({ name, description, body }: Skill): SkillSource {
  return {
    folder: parseInput(skillSource.shape.folder, name, () => `The name ${JSON.stringify(name)}`),
    plugin: null,
    text: `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n${body}`,
    codexPolicy: null,
    whenToUse: null,
    hiddenBy: null,
  };
}
