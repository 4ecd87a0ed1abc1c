import { resolve } from "node:path";
import { decideAll } from "../../app/commands/review-cases.js";
import { CaseReview, toReviewCase } from "../../app/review/review.js";
import type { WaitingCase } from "../../app/review/waiting.js";
import { outFolder } from "../../app/runs/out-folder.js";
import { InputError } from "../../core/errors.js";
import { REVIEW_ACTIONS, type ReviewAction } from "../../core/schema/case-review.js";
import { displayPath } from "../../files/fs/paths.js";
import { renderDecision, renderQuestion, renderReview } from "../../report/terminal/cases-review.js";
import type { ReviewFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { canAsk, type Keyboard, withKeyboard } from "../keyboard.js";
import { parseSelection } from "../options.js";
import { typedCommand } from "../output/command-line.js";
import { outFlag } from "../output/next-steps.js";
import type { Output } from "../output/output.js";

const ACTION_KEYS = new Map<string, ReviewAction>(REVIEW_ACTIONS.map((action) => [action.charAt(0), action]));

export async function casesReviewCommand(
  flags: ReviewFlags,
  { output, context }: Invocation,
): Promise<number> {
  const asks = !flags.list && !REVIEW_ACTIONS.some((action) => flags[action]);
  if (asks && !canAsk(flags))
    throw new InputError(
      `cases review asks questions, so it needs a terminal${flags.json ? ", and no --json" : ""}. Run it in one. Or list the cases, and then give each id to --accept, --flip or --drop: ${typedCommand()} --list`,
    );
  const out = outFolder(flags.out);
  const review = new CaseReview(parseSelection(flags), out, context);
  // Asking for the signal makes Ctrl-C and the like wait, where they would end the process between two files.
  const { signal } = context;
  decideAll(review, flags);
  if (asks) output.flushWarnings();
  const { isInterrupted } =
    asks && review.cases.length > 0
      ? await withKeyboard(signal, (keyboard) => askAboutEach(review, keyboard, output))
      : { isInterrupted: false };

  const { fields, project } = review;
  const files = fields.reviewed.flatMap(({ path }) =>
    path ? displayPath(resolve(project.finder.dir, path)) : [],
  );
  output.result(fields, (terminal) => renderReview(terminal, fields, [...new Set(files)], !asks), [
    review.cases.length === 0 && {
      purpose: "To find cases in your past conversations",
      command: project.commandFor(["cases", "import", ...outFlag(out)]),
    },
    flags.list &&
      fields.reviewed.length === 0 &&
      fields.waiting[0] && {
        purpose: "To accept the first (--flip and --drop work alike, and each repeats)",
        command: `${typedCommand("--list")} --accept ${fields.waiting[0].id}`,
      },
    asks && fields.waiting.length > 0 && { purpose: "To go on", command: typedCommand() },
    files.length > 0 && { purpose: "To score the descriptions", command: project.commandFor(["eval"]) },
  ]);
  return isInterrupted ? EXIT.interrupted : EXIT.done;
}

async function askAboutEach(review: CaseReview, keyboard: Keyboard, output: Output): Promise<void> {
  const { cases } = review;
  for (let index: number | null = 0; index !== null && index < cases.length; ) {
    const [waiting, place] = [toReviewCase(cases[index] as WaitingCase), index + 1];
    output.ask((terminal) => renderQuestion(terminal, waiting, place, cases.length));
    try {
      index = await answer(review, index, keyboard, output);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      output.printError(error.message);
    }
    output.ask(() => "");
  }
}

/** Waits for a key that means something, and gives the index of the case to ask about next. Null to stop. */
async function answer(
  review: CaseReview,
  index: number,
  keyboard: Keyboard,
  output: Output,
): Promise<number | null> {
  const { query, draft } = review.cases[index] as WaitingCase;
  for (let key = await keyboard.readKey(); key !== null && key !== "q"; key = await keyboard.readKey()) {
    const action = ACTION_KEYS.get(key);
    if (action) {
      review.decide(index, action);
      const outcome = review.fields.reviewed.at(-1);
      if (outcome) output.ask((terminal) => renderDecision(terminal, outcome));
      return index + 1;
    }
    if (key === "s") return index + 1;
    if (key === "u") return review.undo() ?? index;
    if (key === "e") {
      const text = await keyboard.readLine("Request: ", query);
      if (text?.trim() && text !== query) review.edit(index, text);
      return text === null ? null : index;
    }
    if (key === "o" && !draft) {
      const name = await keyboard.readLine("The skill that should load: ");
      if (name?.trim()) review.assign(index, name.trim());
      return name === null ? null : index;
    }
  }
  return null;
}
