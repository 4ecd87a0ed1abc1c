import { Scope } from "../dist/cli/scope.js";

/** The skills under `dir` that have cases, each beside every other skill there. */
export function subjectsIn(dir) {
  const scope = new Scope({ dir, siblings: [dir] }, () => {});
  return scope.forRun(scope.subjects({ withSiblingCases: true }));
}
