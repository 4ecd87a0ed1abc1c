import { caseResult } from "#src/core/scoring/outcomes.js";

/** A case with one trial, in which the skill fired or did not. With null, the trial failed. */
export const resultOf = (query, shouldTrigger, fired, expectedSkill = null) =>
  caseResult(
    { id: `${shouldTrigger} ${query}`, query, shouldTrigger, expectedSkill },
    "skill",
    [fired === null ? null : { loaded: fired ? ["skill"] : [] }],
    0.5,
  );

/** Six spellings of one request. */
export const spellingsOf = (query) =>
  [query, query.toUpperCase()].flatMap((text) => [text, `${text}.`, `${text}?`]);
