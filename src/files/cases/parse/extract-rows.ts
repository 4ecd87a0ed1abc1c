// Finds the rows in a parsed file. It goes by keys and values, because a file's name does not tell its shape.
import type { Diagnostic } from "../../../core/diagnostics.js";
import { type Tree, type TreeField, textOf } from "../../data/tree.js";
import { LIMITS, limitError } from "../../fs/limits.js";
import {
  findQueries,
  findQueryField,
  flattenFields,
  hasFlag,
  inferConventions,
  interpretRow,
  isModelLabelled,
  isSubject,
  type ListConventions,
  type ParsedRow,
  type RowContext,
  readQuery,
} from "./row.js";
import {
  checkOneQuery,
  diagnoseEmptyList,
  isOneWord,
  reportCommentedOut,
  reportLooseTexts,
  reportUnreadRow,
} from "./skipped-rows.js";
import {
  ABOUT_TRIGGERS,
  findField,
  inferSplit,
  isGeneric,
  isKey,
  labelOfKey,
  parseLabel,
  snakeCase,
} from "./vocabulary.js";

export interface ExtractOptions
  extends Pick<RowContext, "file" | "isSkill" | "aboutTriggers" | "isOwned" | "split"> {
  /** Whether the file's path has a word such as "evals". */
  pathSuggestsCases: boolean;
  /** Whether to accept rows that also record the results of a run. */
  readsResults: boolean;
}

export interface ExtractedRows {
  rows: ParsedRow[];
  /** What was left out or ignored. */
  diagnostics: Diagnostic[];
  hasResults: boolean;
}

export function extractRows(root: Tree, options: ExtractOptions): ExtractedRows {
  const { file } = options;
  const extractor = new RowExtractor(options);
  const reported = new Set<string>();
  const report = (line: number, problem: string, cure: string): void => {
    // Every skipped row is reported. Any other problem is reported only the first time.
    if (problem.includes("left out") || !reported.has(problem))
      extractor.result.diagnostics.push({ file, line, problem, cure });
    reported.add(problem);
  };
  const context: RowContext = {
    ...options,
    subject: null,
    label: null,
    sibling: null,
    modelLabelled: false,
    report,
  };
  // A file may be a single case.
  if (isSingleRow(root)) extractor.visitList(asList(root), context);
  if (extractor.result.rows.length === 0) extractor.visit(root, context);
  const { result } = extractor;
  // If a file has no cases, report only what was probably meant to be one.
  return result.rows.length > 0 ? result : { ...result, diagnostics: extractor.emptyListDiagnostics };
}

class RowExtractor {
  readonly result: ExtractedRows = { rows: [], diagnostics: [], hasResults: false };
  readonly emptyListDiagnostics: Diagnostic[] = [];
  readonly #options: ExtractOptions;

  constructor(options: ExtractOptions) {
    this.#options = options;
  }

  visit(tree: Tree, context: RowContext): void {
    if (tree.items) this.visitList(tree, context);
    else if (tree.entries) this.#visitGroup(tree, context, false);
  }

  visitList(list: Tree, outer: RowContext): void {
    const items = (list.items ?? []).filter((item) => item.value === undefined || textOf(item) !== "");
    const records = items
      .filter((item) => item.entries)
      .map((tree) => ({ tree, fields: flattenFields(tree) }));
    const groups = new Set(records.filter(({ fields }) => isGroup(fields)).map(({ tree }) => tree));
    const rows = records.filter(({ tree }) => !groups.has(tree));
    if (
      !this.#options.readsResults &&
      rows.some(({ fields }) => findQueryField(fields) && fields.some(isResult))
    ) {
      this.result.hasResults = true;
      outer.report(
        list.line,
        "this list is left out, since its rows also hold the results of a run.",
        "To use it, name the file with --cases.",
      );
      return;
    }
    if (!outer.aboutTriggers && !outer.isOwned && rows.some(({ fields }) => isRegexFixture(fields))) return;
    const namesSkills = [...groups].some((group) => outer.isSkill(textOf(findField(group, "name"))));
    const conventions = inferConventions(
      rows.map(({ fields }) => fields),
      outer,
    );
    const before = this.result.rows.length;
    const unread: Tree[] = [];

    for (const item of items) {
      if (item.items) this.visitList(item, outer);
      else if (groups.has(item)) this.#visitGroup(item, outer, namesSkills);
      else if (item.commentedOut) reportCommentedOut(item, outer, conventions);
      else if (!this.#addRow(item, list, outer, conventions)) unread.push(item);
    }
    if (this.result.rows.length > LIMITS.casesInFile)
      throw limitError(
        { file: outer.file, line: list.line },
        "the file is",
        LIMITS.casesInFile,
        "cases",
        "Split it.",
      );
    const own = this.result.rows.slice(before).filter((row) => row.list === list);
    if (own.length === 0 && outer.label === null && this.#addBySubject(rows, list, outer, conventions))
      return;
    const diagnostic = own.length === 0 ? diagnoseEmptyList(rows, outer) : null;
    if (diagnostic) this.emptyListDiagnostics.push(diagnostic);
    const byFlag = own.some(({ tree }) => tree.entries?.some(([key]) => isKey(key, "shouldTrigger")));
    for (const item of unread)
      reportUnreadRow(item, outer, { amongCases: own.length > 0 || outer.label !== null, byFlag });
  }

  /** False if the item is no labelled case. */
  #addRow(item: Tree, list: Tree, context: RowContext, conventions: ListConventions): boolean {
    const fields = flattenFields(item);
    const queries = item.entries ? findQueries(fields) : [item];
    if (queries.length === 0) return false;
    checkOneQuery(item, context);
    const meaning = interpretRow(fields, context, conventions);
    if (meaning.label === null && meaning.expectedSkills === null && meaning.assertions.length === 0)
      return false;
    for (const query of queries) {
      const line = queries.length > 1 ? query.line : item.line;
      this.result.rows.push({ ...meaning, query: readQuery(query, context), line, tree: item, list });
    }
    return true;
  }

  /** If no row has a label, each row is a positive for the skill that it names. */
  #addBySubject(
    rows: readonly { tree: Tree; fields: TreeField[] }[],
    list: Tree,
    context: RowContext,
    conventions: ListConventions,
  ): boolean {
    const fits = ({ fields }: (typeof rows)[number]): boolean =>
      findQueries(fields).length > 0 &&
      (context.aboutTriggers || !findQueryField(fields)) &&
      fields.some(([key, tree]) => isSubject(key, tree, context)) &&
      !fields.some(([key]) => isKey(key, "output", "expectation", "shouldTrigger"));
    if (rows.length === 0 || !rows.every(fits)) return false;
    for (const { tree } of rows) this.#addRow(tree, list, { ...context, label: true }, conventions);
    return true;
  }

  #visitGroup(group: Tree, outer: RowContext, namesSkills: boolean): void {
    const entries = group.entries ?? [];
    const name = textOf(findField(group, "name"));
    const declared = textOf(entries.find(([key, tree]) => isSubject(key, tree, outer))?.[1]);
    const subject = declared || (name && (namesSkills || outer.isSkill(name)) ? name : outer.subject);
    const context = { ...outer, subject, modelLabelled: isModelLabelled(entries) ?? outer.modelLabelled };
    const inner = entries.filter(
      ([key, tree]) => tree.value === undefined && !isKey(key, "metadata", "output"),
    );
    const keys = inner.map(([key]) => key);
    const isKeyedBySkill = this.#isKeyedBySkill(inner, context);
    const hasLabelLists = keys.some((key) => labelOfKey(key, false) !== null);
    // Lists called "positive" and "negative" may be any data, unless they belong to a skill.
    const loosely = context.aboutTriggers || context.isOwned || context.isSkill(subject ?? "");
    const isKeyedById = inner.some(
      ([, tree]) => isSingleRow(tree) && (context.label !== null || hasFlag(flattenFields(tree))),
    );
    if (hasLabelLists || context.label !== null) reportLooseTexts(entries, context);

    for (const [key, node] of inner) {
      const isRow = isKeyedById && isSingleRow(node);
      const tree = isRow ? asList(node) : node;
      const aboutTriggers = context.aboutTriggers || hasLabelLists || isRow || ABOUT_TRIGGERS.test(key);
      const mayBeWordList =
        !aboutTriggers && !this.#options.pathSuggestsCases && tree.items?.every(isOneWord);
      const label = keyLabel(key, tree, loosely && !mayBeWordList);
      const below = { ...context, aboutTriggers, split: inferSplit(key, () => keys) ?? context.split };
      const isTexts = tree.items?.some((item) => item.value !== undefined) ?? false;
      if (label !== null) {
        this.visit(tree, { ...below, label });
      } else if (isKeyedBySkill) {
        const isSibling = context.label === false && (subject !== null || context.isOwned);
        const implied = context.label ?? (isTexts && context.aboutTriggers ? true : null);
        this.visit(tree, isSibling ? { ...below, sibling: key } : { ...below, subject: key, label: implied });
      } else if (key === "skills" && tree.items) {
        for (const item of tree.items) this.#visitGroup(item, below, true);
      } else {
        const onlyQueries = inner.length === 1 && isTexts && isKey(key, "queries") && subject !== null;
        this.visit(tree, onlyQueries ? { ...below, label: context.label ?? true } : below);
      }
    }
  }

  /** Whether the keys are skills' names. Some or all of those skills may no longer exist. */
  #isKeyedBySkill(entries: readonly TreeField[], { isSkill, isOwned, subject, label }: RowContext): boolean {
    if (entries.some(([key]) => isSkill(key) && !isKey(key, "queries") && !isGeneric(key))) return true;
    const hasLists = ([key, tree]: TreeField): boolean =>
      !inferSplit(key, () => ["train", "test"]) &&
      (tree.entries?.some(([inner, list]) => list.items && labelOfKey(inner, true) !== null) ?? false);
    return subject === null && label === null && !isOwned && entries.filter(hasLists).length > 1;
  }
}

/** A record that holds cases, rather than being one. */
function isGroup(fields: readonly TreeField[]): boolean {
  const holdsRows = ([key, tree]: TreeField): boolean =>
    !isKey(key, "metadata", "output", "expectedSkills", "forbidden") &&
    (tree.entries !== undefined ||
      (tree.items !== undefined &&
        (labelOfKey(key, true) !== null || tree.items.some((item) => item.entries))));
  const hasList = fields.some(([key, tree]) => tree.items && labelOfKey(key, true) !== null);
  if (hasFlag(fields) && !hasList && !listsQueries(fields)) return false;
  return !findQueryField(fields) && (hasList || (findQueries(fields).length === 0 && fields.some(holdsRows)));
}

/**
 * "trigger" and "triggers" are a label above a list of plain queries.
 * Above anything else they are only a heading.
 */
function keyLabel(key: string, tree: Tree, loosely: boolean): boolean | null {
  const isHeading =
    /^triggers?$/.test(snakeCase(key)) && !tree.items?.every((item) => item.value !== undefined);
  return isHeading ? null : labelOfKey(key, loosely);
}

function isResult([key, tree]: TreeField): boolean {
  return isKey(key, "passFlag")
    ? parseLabel(textOf(tree), true) !== null
    : isKey(key, "result") && textOf(tree) !== "";
}

/** A record that has a query, and holds no others that do. */
function isSingleRow(tree: Tree): boolean {
  return findQueryField(flattenFields(tree)) !== undefined && !listsQueries(tree.entries ?? []);
}

function listsQueries(fields: readonly TreeField[]): boolean {
  return fields.some(([, { items }]) => items?.some((item) => findQueryField(flattenFields(item))));
}

function asList(row: Tree): Tree {
  return { ...row, entries: undefined, items: [row] };
}

/** Whether the row tests a regular expression, as in {"input": "aaa", "should_match": true}. */
function isRegexFixture(fields: readonly TreeField[]): boolean {
  const [queryKey = ""] = findQueryField(fields) ?? [];
  return /^(?:input|text)$/i.test(queryKey) && fields.some(([key]) => /match$/i.test(key));
}
