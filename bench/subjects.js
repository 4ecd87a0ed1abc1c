import { Project } from "../dist/app/project.js";

/** The skills under `dir` that have cases, each beside every other skill there. */
export function subjectsIn(dir) {
  const project = new Project({ dir, siblings: [dir] }, { warn: () => {}, commandLine: () => "" });
  return project.forRun(project.subjects({ withSiblingCases: true }));
}
