// The installed skills that took requests in a run with --installed, and where each lives.

import type { RunDocument } from "../../../core/schema/documents.js";
import type { CaseResult } from "../../../core/schema/scores.js";
import { findingsIn } from "../../../core/scoring/rewrites.js";
import type { InstalledPlace, InstalledSkills } from "../../../core/skills/installed.js";
import { groupBy } from "../../../util/group-by.js";
import type { ResultTable } from "../report.js";

export const RIVALS_TITLE = "Installed skills that took requests";

type Rival = InstalledSkills["skills"][number] & { requests: number };

/** The most requests first. A request counts once, under whichever description and on whichever agent it was taken. */
export function findRivals(runs: readonly RunDocument[]): Rival[] {
  const takings = runs.flatMap((run) => {
    const installed = new Map(run.installed?.skills.map((skill) => [skill.name, skill]));
    return (installed.size > 0 ? resultsIn(run) : []).flatMap(({ outcome, loadedInstead, query }) => {
      const skill = outcome === "misroute" && installed.get(loadedInstead ?? "");
      return skill ? { skill, query } : [];
    });
  });
  return [...groupBy(takings, ({ skill }) => skill.path).values()]
    .flatMap((all) =>
      all[0] ? { ...all[0].skill, requests: new Set(all.map(({ query }) => query)).size } : [],
    )
    .sort((a, b) => b.requests - a.requests);
}

export function buildRivalsTable(run: RunDocument): ResultTable {
  return {
    title: RIVALS_TITLE,
    head: ["Skill", "Requests", "Installed as", "File"],
    rows: findRivals([run]).map((rival) => ({
      cells: [rival.name, String(rival.requests), formatPlace(rival), rival.path],
      tone: "plain",
    })),
  };
}

/** Such as "a personal skill". */
export function formatPlace({ scope, plugin }: InstalledPlace): string {
  return scope === "plugin" ? `a skill of the plugin ${plugin}` : `a ${scope} skill`;
}

function resultsIn(run: RunDocument): CaseResult[] {
  if (run.kind === "eval") return run.skills.flatMap(({ cases }) => cases);
  if (run.kind === "compare")
    return [...run.arms, ...(run.against?.affected ?? [])].flatMap(({ cases }) => cases);
  const arms = findingsIn(run).flatMap(({ original, best }) => [original, best]);
  const checked = run.all ? (run.check?.skills ?? []) : [];
  return [
    ...arms.flatMap(({ searched }) => searched),
    ...[...arms, ...checked].flatMap(({ cases }) => cases),
  ];
}
