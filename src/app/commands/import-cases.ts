// Finds candidate cases in past conversations, and sets them aside for review. No case file is written.
import { basename, dirname } from "node:path";
import { queryKey } from "../../core/cases/case.js";
import {
  CONVERSATION_PROGRAMS,
  type ConversationProgram,
  type ImportCandidate,
  type ImportSkill,
} from "../../core/cases/imported.js";
import { InputError } from "../../core/errors.js";
import type { ImportFields } from "../../core/schema/case-review.js";
import { displayPath, foldersUpFrom, isInside, isRepository } from "../../files/fs/paths.js";
import { writeText } from "../../files/fs/write.js";
import { findConfig } from "../../files/inputs/config.js";
import {
  candidateId,
  formatImported,
  importedFileIn,
  prepareImportedFolder,
  readImported,
  type WaitingRequest,
} from "../../files/runs/imported.js";
import type { SkillFile } from "../../files/skills/skill-file.js";
import { isManualOnly } from "../../files/skills/source.js";
import type { Context } from "../context.js";
import { findCandidates } from "../conversations/find-candidates.js";
import { homeFolder } from "../environment.js";
import type { Selection } from "../options.js";
import { Project } from "../project.js";

export interface ImportOptions {
  selection: Selection;
  /** By default all three. */
  from: ConversationProgram | undefined;
  /** A transcript or a folder of them, in place of the programs' own. */
  path: string | undefined;
  allProjects: boolean;
  out: string;
  dryRun: boolean;
}

export async function importProjectCases(
  { selection, from, path, allProjects, out, dryRun }: ImportOptions,
  context: Context,
): Promise<{ fields: ImportFields; project: Project }> {
  const { env, signal, warn } = context;
  const project = new Project(selection, context);
  const selected = project.skills();
  // A call of one of the other skills still explains a request, so all are known.
  const skills = [...new Set([...selected, ...project.finder.all()])];
  const home = homeFolder(env);
  const projectRoot = conversationRootOf(project.finder.dir, home);
  if (path === undefined && !allProjects && isInside(projectRoot, home))
    throw new InputError(
      `${projectRoot} holds all your projects, and so would all your conversations be read. To do that, give --all-projects. Or start in one project.`,
    );
  const reviewed = new Set(readImported(out).reviewed);
  const isCase = createCaseTest(project, skills);

  const { candidates, read, ...counts } = await findCandidates({
    programs: from ? [from] : CONVERSATION_PROGRAMS,
    path,
    allProjects,
    projectRoot,
    home,
    env,
    skills: skills.map((skill) => toImportSkill(project, skill)),
    only: selected.map(({ name }) => name),
    isKnown: (candidate) => isCase(candidate) || (reviewed.size > 0 && reviewed.has(candidateId(candidate))),
    signal,
    onProgress: ({ bytesRead, bytes }) => {
      const [done, total] = [bytesRead, bytes].map((size) => Math.round(size / 1e6)) as [number, number];
      context.emit({ type: "reading", done, total });
    },
    warn,
  });
  const importedFor = project.isNarrowed ? selected[0]?.name : undefined;
  const added = addToWaiting(
    candidates.map((candidate) => ({ id: candidateId(candidate), ...candidate, importedFor })),
    out,
    dryRun,
  );
  const places = read.map((place) => ({ ...place, folder: displayPath(place.folder) }));
  return { fields: { dryRun, candidates, added, ...counts, read: places }, project };
}

/** The folder that this project's conversations were started in, or under. */
function conversationRootOf(dir: string, home: string): string {
  // Many keep their settings in a repository that is the home folder.
  const repository = foldersUpFrom(dir).find((folder) => isRepository(folder) && !isInside(folder, home));
  const config = findConfig(dir);
  return repository ?? (config ? dirname(config) : dir.replace(/(?:[\\/]\.\w+)?[\\/]skills$/, "") || dir);
}

function toImportSkill(
  { finder }: Project,
  { name, description, path, frontmatter }: SkillFile,
): ImportSkill {
  return {
    name,
    description,
    folder: basename(dirname(path)),
    plugin: finder.plugins.pluginOf(path)?.name ?? null,
    isManualOnly: isManualOnly(frontmatter.fields),
  };
}

/** Whether a request is a case of its skill already, or if it has none, of any skill. */
export function createCaseTest(
  project: Project,
  skills: readonly SkillFile[],
): (request: Pick<ImportCandidate, "query" | "skill">) => boolean {
  const owners = new Map<string, string[]>();
  for (const skill of skills)
    for (const { query } of project.cases.suiteOf(skill).cases)
      owners.set(queryKey(query), [...(owners.get(queryKey(query)) ?? []), skill.name]);
  return ({ query, skill }) => owners.get(queryKey(query))?.some((name) => name === (skill ?? name)) ?? false;
}

/** Gives how many are new. The file is read again, since a review may have changed it meanwhile. */
function addToWaiting(candidates: readonly WaitingRequest[], out: string, dryRun: boolean): number {
  const { waiting, reviewed } = readImported(out);
  const earlier = new Map(waiting.map((request) => [request.id, request]));
  const fresh = candidates.filter(({ id, seen }) => {
    const known = earlier.get(id);
    return known ? seen === "invoked" && known.seen !== seen : !reviewed.includes(id);
  });
  if (dryRun || fresh.length === 0) return fresh.length;
  // A conversation that went on may since have shown which skill a request was for.
  const outdated = new Set(fresh.flatMap(({ id, query }) => [id, candidateId({ skill: null, query })]));
  prepareImportedFolder(out);
  const kept = waiting.filter(({ id }) => !outdated.has(id));
  writeText(importedFileIn(out), formatImported({ waiting: [...kept, ...fresh], reviewed }));
  return fresh.length;
}
