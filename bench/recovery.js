import seedrandom from "seedrandom";
import { localAgent } from "../dist/agents/local/agent.js";
import { InputError } from "../dist/core/errors.js";
import { searchSettings, trialSettings } from "../dist/core/schema/settings.js";
import { prepareEval } from "../dist/engine/evaluate/evaluate.js";
import { prepareOptimize } from "../dist/engine/optimize/optimize.js";
import { Run } from "../dist/engine/run.js";
import { createLocalProposer } from "../dist/proposers/local/proposer.js";

export const newRun = (model, seed) =>
  new Run({ agent: localAgent(model), settings: trialSettings.parse({ seed }) });
const describedAs = (subject, description) => ({ ...subject, skill: { ...subject.skill, description } });

export async function evaluated(model, subject) {
  return (await prepareEval(newRun(model, 1), [subject]).perform()).skills[0];
}

export const vagueDescription = ({ name }) => `Helps with ${name}.`;

/** A seeded third of each label. */
export function holdAway({ skill, cases }, seed) {
  const random = seedrandom(`${skill.name} ${seed}`);
  const away = [true, false].flatMap((label) => {
    const drawn = cases
      .filter(({ shouldTrigger }) => shouldTrigger === label)
      .map((item) => ({ item, draw: random() }))
      .sort((a, b) => a.draw - b.draw);
    return drawn.slice(0, Math.round(drawn.length / 3)).map(({ item }) => item);
  });
  return { away, rest: cases.filter((item) => !away.includes(item)) };
}

/** F1 on a third of the cases, before and after optimizing on the rest, from a vague start and the author's. */
export async function recovery(model, subject, seed) {
  const { away, rest } = holdAway(subject, seed);
  const f1 = async (description) =>
    (await evaluated(model, { ...describedAs(subject, description), cases: away })).score.f1;
  const from = async (description) => {
    const options = {
      ...searchSettings.parse({}),
      proposer: createLocalProposer(model.name, model.route),
      patchFor: () => "",
    };
    // A refused run leaves the description as it was, and counts as such.
    const optimize = async () =>
      prepareOptimize(
        newRun(model, seed),
        { ...describedAs(subject, description), cases: rest },
        options,
      ).perform();
    const result = await optimize().catch((error) => {
      if (error instanceof InputError) return { verdict: "refused", best: { description } };
      throw error;
    });
    const chosen = (result.unproven ?? result.best).description;
    return { verdict: result.verdict, chosen, before: await f1(description), after: await f1(chosen) };
  };
  return {
    vague: await from(vagueDescription(subject.skill)),
    author: await from(subject.skill.description),
  };
}
