// Importing cases from past conversations, and reviewing them.

import { z } from "zod";
import { importProjectCases } from "../app/commands/import-cases.js";
import { type Decisions, decideAll } from "../app/commands/review-cases.js";
import { CaseReview } from "../app/review/review.js";
import { CONVERSATION_PROGRAMS, type ConversationProgram } from "../core/cases/imported.js";
import type { ImportFields, ReviewFields } from "../core/schema/case-review.js";
import { toResult, withContext } from "./call.js";
import { parseOptions, parseRunPlace, parseSelection, text } from "./options.js";
import type { CommandResult, ProjectOptions } from "./types.js";

interface WaitingOptions extends Omit<ProjectOptions, "siblings" | "exclude"> {
  /** Where imported requests wait for review. Default "runs". */
  out?: string;
}

export interface ImportCasesOptions extends Omit<WaitingOptions, "cases"> {
  /** By default all three programs. */
  from?: ConversationProgram;
  /** A transcript or a folder of them. By default this project's, where each program keeps them. */
  path?: string;
  /** Also reads the conversations of other projects. */
  allProjects?: boolean;
  /** With false, the candidates are only returned, as with --dry-run. */
  save?: boolean;
}

/** `accept`, `flip` and `drop` are ids from the `waiting` of an earlier call. */
export interface ReviewCasesOptions extends WaitingOptions, Decisions {}

export type ImportCasesResult = CommandResult<"cases import"> & ImportFields;
export type ReviewCasesResult = CommandResult<"cases review"> & ReviewFields;

const importOptions = z.object({
  from: z.enum(CONVERSATION_PROGRAMS).optional(),
  path: text.optional(),
  allProjects: z.boolean().default(false),
  save: z.boolean().default(true),
});
const ids = z.array(text).optional();
const reviewOptions = z.object({ accept: ids, flip: ids, drop: ids });

/** Finds candidate cases in past conversations, as `triggerfit cases import` does. */
export function importCases(options: ImportCasesOptions = {}): Promise<ImportCasesResult> {
  return withContext(options, async (context) => {
    const { from, path, allProjects, save } = parseOptions(importOptions, options);
    const [{ selection }, { out }] = [parseSelection(options), parseRunPlace(options)];
    const { fields } = await importProjectCases(
      { selection, from, path, allProjects, out, dryRun: !save },
      context,
    );
    return toResult("cases import", fields, context);
  });
}

/** Carries out the decisions that are given, all or none, and lists the cases that still wait. */
export function reviewCases(options: ReviewCasesOptions = {}): Promise<ReviewCasesResult> {
  return withContext(options, (context) => {
    const decisions = parseOptions(reviewOptions, options);
    const review = new CaseReview(parseSelection(options).selection, parseRunPlace(options).out, context);
    decideAll(review, decisions);
    return toResult("cases review", review.fields, context);
  });
}
