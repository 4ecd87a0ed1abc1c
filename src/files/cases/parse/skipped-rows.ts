// Reports the parts of a case file that did not become cases, so that none is dropped in silence.
import { type Diagnostic, FileError, orFileError } from "../../../core/diagnostics.js";
import { excerpt } from "../../../util/text.js";
import { type Tree, type TreeField, textOf } from "../../data/tree.js";
import { syntaxOfExtension } from "./case-file.js";
import { parseLoadAssertions } from "./load-assertions.js";
import {
  findQueries,
  findQueryField,
  flattenFields,
  interpretRow,
  type ListConventions,
  type RowContext,
} from "./row.js";
import { isKey, labelOfKey, parseLabel, QUERY_KEYS, snakeCase } from "./vocabulary.js";

const ADD_LABEL = 'Add "should_trigger": true or false.';
const QUOTE_COLONS = 'In YAML, text that holds ": " needs quotes.';

export function reportCommentedOut(item: Tree, context: RowContext, conventions: ListConventions): void {
  const meaning = orFileError(() =>
    interpretRow(flattenFields(item), { ...context, report: () => {} }, conventions),
  );
  if (meaning instanceof FileError || (meaning.label === null && !meaning.expectedSkills?.length)) return;
  context.report(
    item.line,
    "this row starts like a comment, and is left out.",
    "Remove it, or put its first cell in quotes.",
  );
}

export function reportUnreadRow(
  item: Tree,
  { file, report, aboutTriggers, label }: RowContext,
  { amongCases, byFlag }: { amongCases: boolean; byFlag: boolean },
): void {
  const fields = flattenFields(item);
  const [query] = item.entries ? findQueries(fields) : [item];
  const text = textOf(query);
  const origin = { file, line: item.line };
  const isOutputEval = fields.some(([key]) => isKey(key, "output"));
  const isYaml = syntaxOfExtension(file) === "yaml";
  if (!query) {
    if (!amongCases) return;
    // A record that holds only a note is not a case.
    // In YAML, though, an unquoted query with a colon looks like one.
    if (
      fields.every(
        ([key, { value }]) => isKey(key, "metadata") || (value === null && syntaxOfExtension(file) === "csv"),
      )
    ) {
      if (label !== null && fields.length === 1 && isYaml)
        report(item.line, "this row is taken for a note, and is left out.", QUOTE_COLONS);
      return;
    }
    if (isOutputEval) {
      report(item.line, "this row has no query, and is left out.", 'Add "query".');
      return;
    }
    throw new FileError(
      origin,
      "this case has no query.",
      `Give it one under "query", or remove it.${isYaml ? ` ${QUOTE_COLONS}` : ""}`,
    );
  }
  if (byFlag && fields.every(([key]) => isKey(key, "metadata") || QUERY_KEYS.includes(snakeCase(key))))
    throw new FileError(origin, `${excerpt(text)} has no label.`, ADD_LABEL);
  if (amongCases || (aboutTriggers && !isOutputEval && !isOneWord(item)))
    report(item.line, `${excerpt(text)} has no label that is understood, and is left out.`, ADD_LABEL);
}

/** Reports a single text in a place that should hold a list of queries. */
export function reportLooseTexts(entries: readonly TreeField[], { label, report }: RowContext): void {
  for (const [key, tree] of entries) {
    const isUnderLabel = labelOfKey(key, false) !== null || (label !== null && !isKey(key, "metadata"));
    if (isUnderLabel && textOf(tree) && !isOneWord(tree))
      report(
        tree.line,
        `${excerpt(textOf(tree))} is in no list, and is left out.`,
        "If it is a query, put it in one.",
      );
  }
}

/** Refuses a row with two queries. In YAML, a forgotten dash joins two rows in this way. */
export function checkOneQuery({ entries = [] }: Tree, { file }: RowContext): void {
  const [queryKey] = findQueryField(entries) ?? [];
  const [, second] = entries.filter(([key]) => key === queryKey);
  if (second)
    throw new FileError(
      { file, line: second[1].line },
      `this case has a second "${queryKey}".`,
      "Give each query a row of its own.",
    );
}

/** For a list that gave no case: a diagnostic, if the author probably meant it to hold cases. */
export function diagnoseEmptyList(
  rows: readonly { tree: Tree; fields: TreeField[] }[],
  { file, isOwned }: RowContext,
): Diagnostic | null {
  const [first] = rows;
  if (!first) return null;
  const origin = { file, line: first.tree.line };
  const checksLoading = first.fields.some(
    ([key, { items }]) => isKey(key, "checks") && items?.flatMap(parseLoadAssertions).length,
  );
  if (checksLoading && findQueries(first.fields).length === 0)
    return { ...origin, problem: "this case has no query, and is left out.", cure: "Add one." };

  const yesOrNoKey = (fields: readonly TreeField[]): string | undefined =>
    findQueryField(fields) && !fields.some(([key]) => isKey(key, "output"))
      ? fields.find(
          ([key, tree]) =>
            isKey(key, "expectation", "maybePositive") && parseLabel(textOf(tree), true) !== null,
        )?.[0]
      : undefined;
  if (!isOwned || !rows.every(({ fields }) => yesOrNoKey(fields))) return null;
  const problem = `these rows are left out, since ${excerpt(yesOrNoKey(first.fields) ?? "")} may be the answer to a query and not its label.`;
  return {
    ...origin,
    problem,
    cure: 'If it says whether the skill should load, rename it "should_trigger".',
  };
}

export function isOneWord(tree: Tree): boolean {
  return tree.value !== undefined && !/\s|[^\p{ASCII}]/u.test(textOf(tree));
}
