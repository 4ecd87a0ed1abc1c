// Searches the made-up home folder of a test's project for candidates.
import { findCandidates } from "#src/app/conversations/find-candidates.js";
import { CONVERSATION_PROGRAMS } from "#src/core/cases/imported.js";

export const importSkill = (name, more) => ({
  name,
  description: "",
  folder: name,
  plugin: null,
  isManualOnly: false,
  ...more,
});

export const SKILLS = [
  importSkill("baking", { description: "Bakes bread and sourdough." }),
  importSkill("soups", { description: "Simmers broth." }),
];

/** Adds `warnings` to the result, and `rows`: each candidate as [seen, skill, query]. */
export async function find(place, options) {
  const warnings = [];
  const found = await findCandidates({
    programs: CONVERSATION_PROGRAMS,
    path: undefined,
    allProjects: false,
    projectRoot: place.dir,
    home: place.path("../home"),
    env: {},
    skills: SKILLS,
    isKnown: () => false,
    signal: new AbortController().signal,
    onProgress: () => {},
    warn: (message) => warnings.push(message),
    ...options,
  });
  return { ...found, warnings, rows: found.candidates.map(({ seen, skill, query }) => [seen, skill, query]) };
}
