// Merges one skill's cases from several files.
import { realpathSync } from "node:fs";
import { caseId } from "../../core/cases/case.js";
import type { Diagnostic } from "../../core/diagnostics.js";
import { excerpt, plural } from "../../util/text.js";
import { isFolder } from "../fs/paths.js";
import type { SkillEntry } from "../skills/finder.js";
import type { FoundCase } from "./assign/assigner.js";
import type { CaseFile } from "./read.js";
import { isExportedFolder } from "./write/plugin-eval-format.js";

export function mergeCases(
  caseFiles: readonly CaseFile[],
  skill: SkillEntry,
): { cases: FoundCase[]; diagnostics: Diagnostic[] } {
  const diagnostics = caseFiles.flatMap((caseFile) => caseFile.diagnostics);
  const cases = useTestAsValidation(dedupeAcrossFiles(caseFiles, skill, diagnostics), diagnostics);
  return { cases, diagnostics: [...diagnostics, ...findStaleExports(caseFiles, cases)] };
}

/** An export never deletes a case folder. So an old folder can bring back a case that was edited or removed. */
function findStaleExports(caseFiles: readonly CaseFile[], cases: readonly FoundCase[]): Diagnostic[] {
  const exported = new Set(caseFiles.flatMap(({ path, file }) => (isExportedFolder(path) ? file : [])));
  if (exported.size === 0) return [];
  const inFiles = new Set(
    caseFiles.flatMap(({ file, assignments }) =>
      exported.has(file) ? [] : assignments.map(({ item }) => caseId(item)),
    ),
  );
  return cases
    .filter((item) => inFiles.size > 0 && exported.has(item.origin.file) && !inFiles.has(caseId(item)))
    .map(({ query, origin }) => ({
      ...origin,
      problem: `${excerpt(query)} was exported, is no longer in a case file, and still counts.`,
      cure: "Remove its folder, or put it back.",
    }));
}

/** A case that is also in an earlier file counts once. Duplicates within one file stay, to be reported later. */
function dedupeAcrossFiles(
  caseFiles: readonly CaseFile[],
  skill: SkillEntry,
  diagnostics: Diagnostic[],
): FoundCase[] {
  const earlier = new Map<string, { item: FoundCase; path: string }>();
  return caseFiles.flatMap(({ path, assignments }) => {
    const own = assignments
      .filter(({ entry }) => entry === skill)
      .map(({ item }) => ({ item, id: caseId(item) }));
    const copies = own.filter(({ id }) => earlier.has(id));
    const unseen = own.filter(({ id }) => !earlier.has(id));
    const [copy] = copies;
    const original = copy && earlier.get(copy.id);
    for (const { item, id } of copies) {
      const first = earlier.get(id)?.item as FoundCase;
      first.split ??= item.split;
      first.expectedSkill ??= item.expectedSkill;
    }
    // An export or a link is meant to be a copy, so it gets no warning.
    if (copy && original && !isFolder(path) && realpathSync(original.path) !== realpathSync(path)) {
      const more = copies.length > 1 ? ` and ${plural(copies.length - 1, "more case")}` : "";
      const problem = `${excerpt(copy.item.query)}${more} of ${skill.name} also ${more ? "stand" : "stands"} in ${original.item.origin.file}, and ${more ? "are" : "is"} counted once.`;
      diagnostics.push({ ...copy.item.origin, problem, cure: "Remove the copy." });
    }
    for (const { item, id } of unseen) earlier.set(id, { item, path });
    return unseen.map(({ item }) => item);
  });
}

/**
 * Candidates are chosen on validation cases.
 * If an author has only "train" and "test", "test" serves for that.
 */
function useTestAsValidation(cases: FoundCase[], diagnostics: Diagnostic[]): FoundCase[] {
  const test = cases.find(({ split }) => split === "test");
  if (!test || !cases.every(({ split }) => split === "train" || split === "test")) return cases;
  const problem = 'every case is "train" or "test", so the test cases serve as validation.';
  diagnostics.push({ ...test.origin, problem, cure: 'To keep them apart, mark some others "validation".' });
  return cases.map((item) => (item.split === "test" ? { ...item, split: "validation" } : item));
}
