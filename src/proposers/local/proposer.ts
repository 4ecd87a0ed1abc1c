import { copyDetector, refusalOf } from "../../core/candidate-checks.js";
import { candidatesWanted } from "../../core/defaults.js";
import { isRight, isWrong } from "../../core/outcomes.js";
import type { Brief, Proposer, Router } from "../../core/ports.js";
import { remembering } from "../../core/remembering.js";
import { oneLine } from "../../core/text.js";
import { nothingLeftToLearn } from "../stopping.js";
import { type BodySentence, bodySentences } from "./body-sentences.js";
import { compose, type Fitness } from "./compose.js";
import { clauseOf } from "./draft-text.js";

const NEAREST_SIBLINGS = 15;
/** The margin at which a case counts as clearly right, so that a near miss still shows progress. */
const SOFTNESS = 0.08;
const ERROR_WEIGHT = 2;
/** Each sentence costs an inference, and the early ones say most about a skill's scope. */
const MOST = { summary: 6, use: 12, exclusion: 6, detail: 12 };

/** Composes candidates from the body's own sentences, choosing by how `route` does on the train cases. */
export function localProposer(model: string, route: Router): Proposer {
  return {
    name: "local",
    model,
    paid: false,
    priceOfProposal: () => 0,
    isDone: nothingLeftToLearn,
    // It cannot reason about errors as a model does, so it makes up for that with a second try.
    mostCandidates: (round) => Math.max(2, candidatesWanted(round)),
    async propose(brief, { signal }) {
      const { skill, train, earlier, keep, maxLength, count } = brief;
      const copiesACase = copyDetector(
        train.map(({ query }) => query),
        skill.description,
      );
      const pool = usableSentences(brief).filter(({ text }) => !copiesACase(text));
      const tried = new Set(
        [skill, ...earlier].flatMap(({ description }) => [description, `${description}.`]),
      );
      const candidates: string[] = [];
      const fitness = trainFitness(brief, route, signal);
      for await (const text of compose({
        present: skill.description,
        errorShare: train.filter(isWrong).length / train.length,
        pool,
        keep: keep.map(oneLine),
        maxLength,
        fitness,
      })) {
        if (tried.has(text) || refusalOf(text, { keep, maxLength, copiesACase })) continue;
        tried.add(text);
        if (candidates.push(text) === count) break;
      }
      return candidates;
    },
  };
}

function usableSentences({ skill, earlier }: Brief): BodySentence[] {
  // A refused candidate may hold a phrase of a case that the proposer cannot see.
  const holds = (refused: boolean, text: string): boolean =>
    earlier.some(
      (candidate) => !!candidate.refused === refused && candidate.description.includes(clauseOf(text)),
    );
  const room = { ...MOST };
  return bodySentences(skill.body).filter(
    ({ text, role }) => (holds(false, text) || !holds(true, text)) && room[role]-- > 0,
  );
}

/** Up to 1: the share of train cases that a description would get right, with the errors weighing more. */
function trainFitness({ skill, siblings, train }: Brief, route: Router, signal: AbortSignal): Fitness {
  const nearest = siblings.slice(0, NEAREST_SIBLINGS);
  return remembering(async (description: string) => {
    signal.throwIfAborted();
    const listing = [{ name: skill.name, description }, ...nearest];
    let [earned, possible, taken] = [0, 0, 0];
    for (const result of train) {
      const [margin = 0] = await route(result.query, listing);
      const weight = isWrong(result) ? ERROR_WEIGHT : 1;
      earned += weight / (1 + Math.exp((result.shouldTrigger ? -margin : margin) / SOFTNESS));
      possible += weight;
      if (result.borrowedFrom && isRight(result) && margin >= 0) taken++;
    }
    // The keep rule would refuse it, whatever it gains.
    return earned / possible - taken;
  });
}
