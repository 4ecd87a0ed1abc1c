import { UnscorableError } from "./model-errors.js";

const CLAUDE = /claude-([a-z]+-\d{1,2}(?:[-.]\d{1,2})?|\d(?:[-.]\d)?-[a-z]+)(?!\d)/;
const KIND = /opus|sonnet|haiku|fable|mythos/;

/**
 * The Claude model that a name stands for, as in "sonnet-5-6", or null for an alias that does not say.
 * Clouds and gateways put a region, a vendor, a date or a version around it.
 */
export function familyOf(model: string): string | null {
  return CLAUDE.exec(model)?.[1]?.replace(".", "-").replace(/-0$/, "") ?? null;
}

/**
 * Gives a function that throws if another model has answered. An alias does not say which model
 * it stands for, so there only a change from the first answer is caught.
 */
export function createModelCheck(asked: string): (answered: string) => void {
  let first: string | undefined;
  return (answered) => {
    const [wanted, got] = [familyOf(asked), familyOf(answered)];
    const [wantedKind, gotKind = wantedKind] = [asked, answered].map((name) => KIND.exec(name)?.[0]);
    if (wanted ? wanted !== got : wantedKind && wantedKind !== gotKind) {
      throw new UnscorableError(
        `${answered} answered in place of ${asked}. To use that model, ask for it by name.`,
      );
    }
    first ??= answered;
    if ((got ?? answered) !== (familyOf(first) ?? first))
      throw new UnscorableError(`${answered} answered in place of ${first}`);
  };
}
