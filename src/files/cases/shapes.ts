// Finds the rows in a parsed file. It goes by keys and values, because a file's name does not tell its shape.
import type { Remark } from "../../core/remarks.js";
import { type Entry, type Tree, textOf } from "../data/tree.js";
import { LIMITS, limitError } from "../limits.js";
import {
  checkOneQuery,
  doubtOn,
  isOneWord,
  noteCommentedOut,
  noteLoneTexts,
  noteUnread,
} from "./leftovers.js";
import {
  fieldsOf,
  type Habits,
  habitsOf,
  hasFlag,
  isSubject,
  meaningOf,
  queriesIn,
  queryEntry,
  queryOf,
  type Row,
  type Setting,
  saysModel,
} from "./row.js";
import {
  ABOUT_TRIGGERS,
  fieldNamed,
  isGeneric,
  isKey,
  labelIn,
  labelOfKey,
  snakeCase,
  splitAmong,
} from "./vocabulary.js";

export interface Options extends Pick<Setting, "file" | "isSkill" | "aboutTriggers" | "isOwned" | "split"> {
  /** Whether the file's path has a word such as "evals". */
  inCasePlace: boolean;
  /** Whether to accept rows that also record the results of a run. */
  readsResults: boolean;
}

export interface Content {
  rows: Row[];
  /** What was left out or ignored. */
  remarks: Remark[];
  hasResults: boolean;
}

export function rowsIn(root: Tree, options: Options): Content {
  const { file } = options;
  const reader = new ShapeReader(options);
  const said = new Set<string>();
  const remark = (line: number, problem: string, cure: string): void => {
    // Every skipped row is reported. Any other problem is reported only the first time.
    if (problem.includes("left out") || !said.has(problem))
      reader.content.remarks.push({ file, line, problem, cure });
    said.add(problem);
  };
  const setting = { ...options, subject: null, label: null, rival: null, modelLabelled: false, remark };
  // A file may be a single case.
  if (isLoneRow(root)) reader.visitList(asList(root), setting);
  if (reader.content.rows.length === 0) reader.visit(root, setting);
  const { content } = reader;
  // If a file has no cases, report only what was probably meant to be one.
  return content.rows.length > 0 ? content : { ...content, remarks: reader.doubts };
}

class ShapeReader {
  readonly content: Content = { rows: [], remarks: [], hasResults: false };
  readonly doubts: Remark[] = [];
  readonly #options: Options;

  constructor(options: Options) {
    this.#options = options;
  }

  visit(tree: Tree, setting: Setting): void {
    if (tree.items) this.visitList(tree, setting);
    else if (tree.entries) this.#group(tree, setting, false);
  }

  visitList(list: Tree, outer: Setting): void {
    const items = (list.items ?? []).filter((item) => item.value === undefined || textOf(item) !== "");
    const records = items.filter((item) => item.entries).map((tree) => ({ tree, fields: fieldsOf(tree) }));
    const groups = new Set(records.filter(({ fields }) => isGroup(fields)).map(({ tree }) => tree));
    const rows = records.filter(({ tree }) => !groups.has(tree));
    if (
      !this.#options.readsResults &&
      rows.some(({ fields }) => queryEntry(fields) && fields.some(isResult))
    ) {
      this.content.hasResults = true;
      outer.remark(
        list.line,
        "this list is left out, since its rows also hold the results of a run.",
        "To use it, name the file with --cases.",
      );
      return;
    }
    if (!outer.aboutTriggers && !outer.isOwned && rows.some(({ fields }) => testsAPattern(fields))) return;
    const namesSkills = [...groups].some((group) => outer.isSkill(textOf(fieldNamed(group, "name"))));
    const habits = habitsOf(
      rows.map(({ fields }) => fields),
      outer,
    );
    const before = this.content.rows.length;
    const unread: Tree[] = [];

    for (const item of items) {
      if (item.items) this.visitList(item, outer);
      else if (groups.has(item)) this.#group(item, outer, namesSkills);
      else if (item.commentedOut) noteCommentedOut(item, outer, habits);
      else if (!this.#add(item, list, outer, habits)) unread.push(item);
    }
    if (this.content.rows.length > LIMITS.casesInFile)
      throw limitError(
        { file: outer.file, line: list.line },
        "the file is",
        LIMITS.casesInFile,
        "cases",
        "Split it.",
      );
    const own = this.content.rows.slice(before).filter((row) => row.list === list);
    if (own.length === 0 && outer.label === null && this.#addBySubject(rows, list, outer, habits)) return;
    const doubt = own.length === 0 ? doubtOn(rows, outer) : null;
    if (doubt) this.doubts.push(doubt);
    const byFlag = own.some(({ tree }) => tree.entries?.some(([key]) => isKey(key, "shouldTrigger")));
    for (const item of unread)
      noteUnread(item, outer, { amongCases: own.length > 0 || outer.label !== null, byFlag });
  }

  /** False if the item is no labelled case. */
  #add(item: Tree, list: Tree, setting: Setting, habits: Habits): boolean {
    const fields = fieldsOf(item);
    const queries = item.entries ? queriesIn(fields) : [item];
    if (queries.length === 0) return false;
    checkOneQuery(item, setting);
    const meaning = meaningOf(fields, setting, habits);
    if (meaning.label === null && meaning.winners === null && meaning.demands.length === 0) return false;
    for (const query of queries) {
      const line = queries.length > 1 ? query.line : item.line;
      this.content.rows.push({ ...meaning, query: queryOf(query, setting), line, tree: item, list });
    }
    return true;
  }

  /** If no row has a label, each row is a positive for the skill that it names. */
  #addBySubject(
    rows: readonly { tree: Tree; fields: Entry[] }[],
    list: Tree,
    setting: Setting,
    habits: Habits,
  ): boolean {
    const fits = ({ fields }: (typeof rows)[number]): boolean =>
      queriesIn(fields).length > 0 &&
      (setting.aboutTriggers || !queryEntry(fields)) &&
      fields.some(([key, tree]) => isSubject(key, tree, setting)) &&
      !fields.some(([key]) => isKey(key, "output", "expectation", "shouldTrigger"));
    if (rows.length === 0 || !rows.every(fits)) return false;
    for (const { tree } of rows) this.#add(tree, list, { ...setting, label: true }, habits);
    return true;
  }

  #group(group: Tree, outer: Setting, namesSkills: boolean): void {
    const entries = group.entries ?? [];
    const name = textOf(fieldNamed(group, "name"));
    const declared = textOf(entries.find(([key, tree]) => isSubject(key, tree, outer))?.[1]);
    const subject = declared || (name && (namesSkills || outer.isSkill(name)) ? name : outer.subject);
    const setting = { ...outer, subject, modelLabelled: saysModel(entries) ?? outer.modelLabelled };
    const inner = entries.filter(
      ([key, tree]) => tree.value === undefined && !isKey(key, "metadata", "output"),
    );
    const keys = inner.map(([key]) => key);
    const isKeyedBySkill = this.#isKeyedBySkill(inner, setting);
    const hasLabelLists = keys.some((key) => labelOfKey(key, false) !== null);
    // Lists called "positive" and "negative" may be any data, unless they belong to a skill.
    const loosely = setting.aboutTriggers || setting.isOwned || setting.isSkill(subject ?? "");
    const isKeyedById = inner.some(
      ([, tree]) => isLoneRow(tree) && (setting.label !== null || hasFlag(fieldsOf(tree))),
    );
    if (hasLabelLists || setting.label !== null) noteLoneTexts(entries, setting);

    for (const [key, given] of inner) {
      const isRow = isKeyedById && isLoneRow(given);
      const tree = isRow ? asList(given) : given;
      const aboutTriggers = setting.aboutTriggers || hasLabelLists || isRow || ABOUT_TRIGGERS.test(key);
      const mayBeLexicon = !aboutTriggers && !this.#options.inCasePlace && tree.items?.every(isOneWord);
      const label = keyLabel(key, tree, loosely && !mayBeLexicon);
      const below = { ...setting, aboutTriggers, split: splitAmong(key, () => keys) ?? setting.split };
      const isTexts = tree.items?.some((item) => item.value !== undefined) ?? false;
      if (label !== null) {
        this.visit(tree, { ...below, label });
      } else if (isKeyedBySkill) {
        const isRival = setting.label === false && (subject !== null || setting.isOwned);
        const implied = setting.label ?? (isTexts && setting.aboutTriggers ? true : null);
        this.visit(tree, isRival ? { ...below, rival: key } : { ...below, subject: key, label: implied });
      } else if (key === "skills" && tree.items) {
        for (const item of tree.items) this.#group(item, below, true);
      } else {
        const onlyQueries = inner.length === 1 && isTexts && isKey(key, "queries") && subject !== null;
        this.visit(tree, onlyQueries ? { ...below, label: setting.label ?? true } : below);
      }
    }
  }

  /** Whether the keys are skills' names. Some or all of those skills may no longer exist. */
  #isKeyedBySkill(entries: readonly Entry[], { isSkill, isOwned, subject, label }: Setting): boolean {
    if (entries.some(([key]) => isSkill(key) && !isKey(key, "queries") && !isGeneric(key))) return true;
    const hasLists = ([key, tree]: Entry): boolean =>
      !splitAmong(key, () => ["train", "test"]) &&
      (tree.entries?.some(([inner, list]) => list.items && labelOfKey(inner, true) !== null) ?? false);
    return subject === null && label === null && !isOwned && entries.filter(hasLists).length > 1;
  }
}

/** A record that holds cases, rather than being one. */
function isGroup(fields: readonly Entry[]): boolean {
  const holdsRows = ([key, tree]: Entry): boolean =>
    !isKey(key, "metadata", "output", "expectedSkills", "forbidden") &&
    (tree.entries !== undefined ||
      (tree.items !== undefined &&
        (labelOfKey(key, true) !== null || tree.items.some((item) => item.entries))));
  const hasList = fields.some(([key, tree]) => tree.items && labelOfKey(key, true) !== null);
  if (hasFlag(fields) && !hasList && !listsQueries(fields)) return false;
  return !queryEntry(fields) && (hasList || (queriesIn(fields).length === 0 && fields.some(holdsRows)));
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

function isResult([key, tree]: Entry): boolean {
  return isKey(key, "passFlag")
    ? labelIn(textOf(tree), true) !== null
    : isKey(key, "result") && textOf(tree) !== "";
}

/** A record that has a query, and holds no others that do. */
function isLoneRow(tree: Tree): boolean {
  return queryEntry(fieldsOf(tree)) !== undefined && !listsQueries(tree.entries ?? []);
}

function listsQueries(fields: readonly Entry[]): boolean {
  return fields.some(([, { items }]) => items?.some((item) => queryEntry(fieldsOf(item))));
}

function asList(row: Tree): Tree {
  return { ...row, entries: undefined, items: [row] };
}

/** Whether the row tests a regular expression, as in {"input": "aaa", "should_match": true}. */
function testsAPattern(fields: readonly Entry[]): boolean {
  const [queryKey = ""] = queryEntry(fields) ?? [];
  return /^(?:input|text)$/i.test(queryKey) && fields.some(([key]) => /match$/i.test(key));
}
