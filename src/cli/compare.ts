import { InputError } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { readCandidates } from "../files/candidates-file.js";
import type { CompareFlags } from "./flags.js";
import type { Invocation } from "./invocation.js";
import { start } from "./start.js";

export function compareCommand(flags: CompareFlags, invocation: Invocation): Promise<number> {
  const given =
    flags.candidates === undefined
      ? (flags.description ?? []).map(oneLine)
      : readCandidates(flags.candidates);
  if (given.length === 0)
    throw new InputError("There is nothing to compare. Give --description TEXT or --candidates FILE.");
  if (given.includes("")) throw new InputError("--description is empty. Give it the text to score.");

  return start(flags, invocation, ({ skill }) => ({
    kind: "compare",
    descriptions: given.length === 1 ? [skill.description, ...given] : given,
  }));
}
