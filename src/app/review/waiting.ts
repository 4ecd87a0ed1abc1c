// The cases that wait for review: imported requests, and the drafts in case files.
import { resolve } from "node:path";
import { caseId } from "../../core/cases/case.js";
import type { ReviewCase } from "../../core/schema/case-review.js";
import type { FoundCase } from "../../files/cases/assign/assigner.js";
import { syntaxOfExtension } from "../../files/cases/parse/case-file.js";
import { resolvesInside } from "../../files/fs/paths.js";
import { tryReadUtf8 } from "../../files/fs/text-file.js";
import { readImported, type WaitingRequest } from "../../files/runs/imported.js";
import type { SkillFile } from "../../files/skills/skill-file.js";
import { isManualOnly } from "../../files/skills/source.js";
import { keywordScores, keywordsOf } from "../../util/bm25.js";
import { digest } from "../../util/digest.js";
import { groupBy } from "../../util/group-by.js";
import { plural } from "../../util/text.js";
import { createCaseTest } from "../commands/import-cases.js";
import type { Project } from "../project.js";

export interface WaitingCase
  extends Pick<ReviewCase, "id" | "query" | "shouldTrigger" | "expectedSkill" | "imported"> {
  skill: SkillFile;
  /** Null for an imported request. */
  draft: FoundCase | null;
}

/** The likeliest to be worth a look come first. Most requests that loaded nothing have no bearing on any skill. */
const ORDER = ["invoked", "loaded", "draft", "none"];

export function findWaitingCases(
  project: Project,
  out: string,
  warn: (message: string) => void,
): WaitingCase[] {
  const skills = project.skills();
  const drafts = skills.flatMap((skill) => draftsOf(project, skill, warn));
  const place = ({ imported }: WaitingCase): number => ORDER.indexOf(imported?.seen ?? "draft");
  return [...importedOf(project, skills, out), ...drafts].sort((a, b) => place(a) - place(b));
}

function draftsOf(project: Project, skill: SkillFile, warn: (message: string) => void): WaitingCase[] {
  const root = project.finder.projectRootOf(skill.path);
  const drafts = project.casesToAddTo(skill).filter(({ modelLabelled }) => modelLabelled);
  return [...groupBy(drafts, ({ origin }) => origin.file)].flatMap(([file, inFile]) => {
    const cause = whyNotEditable(file, project.selection.cases === undefined ? root : null);
    if (!cause) return inFile.map((draft) => toWaitingDraft(skill, draft));
    warn(`${file} has ${plural(inFile.length, "draft")} to review in an editor, since ${cause}.`);
    return [];
  });
}

/** `root` is the folder that the file must stay in. It is null for a file that the user named. */
function whyNotEditable(file: string, root: string | null): string | null {
  if (syntaxOfExtension(file) === "csv" || /(?:prompt\.md|case\.yaml)$/.test(file))
    return "only JSON and YAML are edited";
  if (root !== null && !resolvesInside(root, resolve(file)))
    return "it lies behind a link that leads out of the project";
  return tryReadUtf8(file) === null ? "it is not saved as UTF-8" : null;
}

export function toWaitingDraft(skill: SkillFile, draft: FoundCase): WaitingCase {
  const { query, shouldTrigger, expectedSkill } = draft;
  const id = digest(JSON.stringify([skill.path, caseId(draft)]), 12);
  return { id, query, skill, shouldTrigger, expectedSkill, imported: null, draft };
}

/** Those of a skill that is not selected stay where they are. */
function importedOf(project: Project, skills: readonly SkillFile[], out: string): WaitingCase[] {
  const { waiting } = readImported(out);
  if (waiting.length === 0) return [];
  const isCase = createCaseTest(project, skills);
  const loadable = skills.filter(({ frontmatter }) => !isManualOnly(frontmatter.fields));
  const keywords = loadable.map(({ name, description }) => keywordsOf(`${name} ${description}`));
  const nearestTo = (query: string): SkillFile | undefined => {
    const scores = keywordScores(keywordsOf(query), keywords);
    return loadable[Math.max(0, scores.indexOf(Math.max(...scores)))];
  };
  return waiting.flatMap((request) => {
    const { query, assignedTo, skill: seenWith, importedFor } = request;
    const name = assignedTo ?? seenWith;
    const named = skills.find((one) => one.name === (name ?? importedFor));
    const skill = name === null ? (named ?? nearestTo(query)) : named;
    return skill && !isCase({ query, skill: name }) ? toWaitingRequest(skill, request) : [];
  });
}

export function toWaitingRequest(skill: SkillFile, request: WaitingRequest): WaitingCase {
  const { id, query, from, seen, assignedTo } = request;
  const shouldTrigger = assignedTo !== undefined || seen !== "none";
  const imported = { from, seen, skill: request.skill };
  return { id, query, skill, shouldTrigger, expectedSkill: null, imported, draft: null };
}
