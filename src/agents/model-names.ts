import { UnscorableError } from "./failures.js";

const CLAUDE = /claude-([a-z]+-\d{1,2}(?:[-.]\d{1,2})?|\d(?:[-.]\d)?-[a-z]+)(?!\d)/;

/**
 * The Claude model that a name stands for, as in "sonnet-5-6", or null for an alias that does not say.
 * Clouds and gateways put a region, a vendor, a date or a version around it.
 */
export function familyOf(model: string): string | null {
  return CLAUDE.exec(model)?.[1]?.replace(".", "-").replace(/-0$/, "") ?? null;
}

/** Gives a function that throws if another model has answered. Where the names do not tell, only a change shows that. */
export function modelCheck(asked: string): (answered: string) => void {
  let first: string | undefined;
  return (answered) => {
    const [wanted, got] = [familyOf(asked), familyOf(answered)];
    if (wanted && got && wanted !== got) {
      throw new UnscorableError(
        `${answered} answered in place of ${asked}. To use that model, ask for it by name.`,
      );
    }
    first ??= answered;
    if ((got ?? answered) !== (familyOf(first) ?? first))
      throw new UnscorableError(`${answered} answered in place of ${first}`);
  };
}
