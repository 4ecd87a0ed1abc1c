// Finds the rows in a file's content. A file's name does not tell its shape, so only keys and values do.
import { FileError, orFileError, type Remark } from "../../core/remarks.js";
import { excerpt } from "../../core/text.js";
import { type Entry, fieldOf, type Tree, textOf } from "../data/tree.js";
import { LIMITS, limitError } from "../limits.js";
import {
  fieldsOf,
  type Habits,
  habitsOf,
  isSubject,
  meaningOf,
  queryEntry,
  queryOf,
  type Row,
  type Setting,
  saysModel,
} from "./row.js";
import { ABOUT_TRIGGERS, isKey, labelOfKey, QUERY_KEYS, snakeCase, splitAmong } from "./vocabulary.js";

export interface Options extends Pick<Setting, "file" | "isSkill" | "aboutTriggers" | "split"> {
  /** Whether the file's place gives it to one skill. */
  isOwned: boolean;
  /** Whether rows that also record a run's results are wanted. */
  readsResults: boolean;
}

export interface Content {
  rows: Row[];
  /** What was left out or ignored. */
  remarks: Remark[];
  hasResults: boolean;
}

const ADD_LABEL = 'Add "should_trigger": true or false.';

export function rowsIn(root: Tree, options: Options): Content {
  const { file } = options;
  const reader = new ShapeReader(options);
  const said = new Set<string>();
  const remark = (line: number, problem: string, cure: string): void => {
    // A row that is left out is always named. Of other faults, the first stands for all.
    if (problem.includes("left out") || !said.has(problem))
      reader.content.remarks.push({ file, line, problem, cure });
    said.add(problem);
  };
  const setting = { ...options, subject: null, label: null, rival: null, modelLabelled: false, remark };
  // A file may be a single case.
  const isOneRow =
    root.entries &&
    queryEntry(fieldsOf(root)) &&
    !root.entries.some(([, tree]) => tree.items?.some((item) => queryEntry(fieldsOf(item))));
  if (isOneRow) reader.list({ ...root, entries: undefined, items: [root] }, setting);
  if (reader.content.rows.length === 0) reader.visit(root, setting);
  const { content } = reader;
  return content.rows.length > 0 ? content : { ...content, remarks: [] };
}

class ShapeReader {
  readonly content: Content = { rows: [], remarks: [], hasResults: false };
  readonly #options: Options;

  constructor(options: Options) {
    this.#options = options;
  }

  visit(tree: Tree, setting: Setting): void {
    if (tree.items) this.list(tree, setting);
    else if (tree.entries) this.#group(tree, setting, false);
  }

  list(list: Tree, outer: Setting): void {
    const items = (list.items ?? []).filter((item) => item.value === undefined || textOf(item) !== "");
    const records = items.filter((item) => item.entries).map((tree) => ({ tree, fields: fieldsOf(tree) }));
    const groups = new Set(records.filter(({ fields }) => isGroup(fields)).map(({ tree }) => tree));
    const rows = records.filter(({ tree }) => !groups.has(tree));
    if (
      !this.#options.readsResults &&
      rows.some(({ fields }) => queryEntry(fields) && fields.some(isResult))
    ) {
      this.content.hasResults = true;
      return;
    }
    const namesSkills = [...groups].some((group) => outer.isSkill(textOf(fieldOf(group, "name"))));
    const habits = habitsOf(
      rows.map(({ fields }) => fields),
      outer,
    );
    const before = this.content.rows.length;
    const unread: Tree[] = [];

    for (const item of items) {
      if (item.items) this.list(item, outer);
      else if (groups.has(item)) this.#group(item, outer, namesSkills);
      else if (item.commentedOut) this.#noteCommentedOut(item, outer, habits);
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
    const byFlag = own.some(({ tree }) => tree.entries?.some(([key]) => isKey(key, "fires")));
    for (const item of unread)
      this.#noteUnread(item, outer, { amongCases: own.length > 0 || outer.label !== null, byFlag });
  }

  /** False if the item is no labelled case. */
  #add(item: Tree, list: Tree, setting: Setting, habits: Habits): boolean {
    const fields = fieldsOf(item);
    const queries = item.entries ? queriesIn(fields) : [item];
    if (queries.length === 0) return false;
    const meaning = meaningOf(fields, setting, habits);
    if (meaning.label === null && meaning.winners === null && meaning.demands.length === 0) return false;
    for (const query of queries) {
      const line = queries.length > 1 ? query.line : item.line;
      this.content.rows.push({ ...meaning, query: queryOf(query, setting), line, tree: item, list });
    }
    return true;
  }

  /** Where no row has a label, the skill that a row names is the one that should win. */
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
      !fields.some(([key]) => isKey(key, "output", "verdict", "fires"));
    if (rows.length === 0 || !rows.every(fits)) return false;
    for (const { tree } of rows) this.#add(tree, list, { ...setting, label: true }, habits);
    return true;
  }

  #group(group: Tree, outer: Setting, namesSkills: boolean): void {
    const entries = group.entries ?? [];
    const name = textOf(fieldOf(group, "name"));
    const declared = textOf(entries.find(([key, tree]) => isSubject(key, tree, outer))?.[1]);
    const subject = declared || (name && (namesSkills || outer.isSkill(name)) ? name : outer.subject);
    const setting = { ...outer, subject, modelLabelled: saysModel(entries) ?? outer.modelLabelled };
    const inner = entries.filter(([key, tree]) => tree.value === undefined && !isKey(key, "aside", "output"));
    const keys = inner.map(([key]) => key);
    const isKeyedBySkill = this.#isKeyedBySkill(inner, setting);
    const hasLabelLists = keys.some((key) => labelOfKey(key, false) !== null);
    // Lists called "positive" and "negative" may be any data, unless they belong to a skill.
    const loosely = setting.aboutTriggers || this.#options.isOwned || setting.isSkill(subject ?? "");

    for (const [key, tree] of inner) {
      const aboutTriggers = setting.aboutTriggers || hasLabelLists || ABOUT_TRIGGERS.test(key);
      const label = keyLabel(key, tree, loosely);
      const below = { ...setting, aboutTriggers, split: splitAmong(key, () => keys) ?? setting.split };
      const isTexts = tree.items?.some((item) => item.value !== undefined) ?? false;
      if (label !== null) {
        this.visit(tree, { ...below, label });
      } else if (isKeyedBySkill) {
        const isRival = setting.label === false && (subject !== null || this.#options.isOwned);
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

  /** Some of the keys may be skills that are gone, or all of them. */
  #isKeyedBySkill(entries: readonly Entry[], { isSkill, subject, label }: Setting): boolean {
    if (
      entries.some(
        ([key]) => isSkill(key) && !isKey(key, "queries") && !/^(?:evals|tests|cases|skills)$/.test(key),
      )
    )
      return true;
    const hasLists = ([key, tree]: Entry): boolean =>
      !splitAmong(key, () => ["train", "test"]) &&
      (tree.entries?.some(([inner, list]) => list.items && labelOfKey(inner, true) !== null) ?? false);
    return (
      subject === null && label === null && !this.#options.isOwned && entries.filter(hasLists).length > 1
    );
  }

  #noteCommentedOut(item: Tree, setting: Setting, habits: Habits): void {
    const meaning = orFileError(() => meaningOf(fieldsOf(item), { ...setting, remark: () => {} }, habits));
    if (meaning instanceof FileError || (meaning.label === null && !meaning.winners?.length)) return;
    setting.remark(
      item.line,
      "this row starts like a comment, and is left out.",
      "Remove it, or put its first cell in quotes.",
    );
  }

  #noteUnread(
    item: Tree,
    { file, remark, aboutTriggers }: Setting,
    { amongCases, byFlag }: { amongCases: boolean; byFlag: boolean },
  ): void {
    const fields = fieldsOf(item);
    const [query] = item.entries ? queriesIn(fields) : [item];
    const text = textOf(query);
    const origin = { file, line: item.line };
    const isOutputEval = fields.some(([key]) => isKey(key, "output"));
    if (!query) {
      // A record that holds only a comment is no case.
      if (!amongCases || fields.every(([key]) => isKey(key, "aside"))) return;
      if (isOutputEval) {
        remark(item.line, "this row has no query, and is left out.", 'Add "query".');
        return;
      }
      const cure =
        'Write it as {"query": "...", "should_trigger": true}. In YAML, text that holds ": " needs quotes.';
      throw new FileError(origin, "this case has no query.", cure);
    }
    if (byFlag && fields.every(([key]) => isKey(key, "aside") || QUERY_KEYS.includes(snakeCase(key))))
      throw new FileError(origin, `${excerpt(text)} has no label.`, ADD_LABEL);
    if (amongCases || (aboutTriggers && !isOutputEval && (item.entries || /\s|[^\p{ASCII}]/u.test(text))))
      remark(item.line, `${excerpt(text)} has no label that is understood, and is left out.`, ADD_LABEL);
  }
}

/** One query, or several that share the row's label. */
function queriesIn(fields: readonly Entry[]): Tree[] {
  const [, one] = queryEntry(fields) ?? [];
  if (one) return [one];
  const { items = [] } = fields.find(([key]) => isKey(key, "queries"))?.[1] ?? {};
  return items.every((item) => item.value !== undefined) ? items.filter((item) => textOf(item)) : [];
}

/** A record that holds cases, rather than being one. */
function isGroup(fields: readonly Entry[]): boolean {
  const holdsRows = ([key, tree]: Entry): boolean =>
    !isKey(key, "aside", "output", "winners", "forbidden") &&
    (tree.entries !== undefined ||
      (tree.items !== undefined &&
        (labelOfKey(key, true) !== null || tree.items.some((item) => item.entries))));
  const hasList = fields.some(([key, tree]) => tree.items && labelOfKey(key, true) !== null);
  return !queryEntry(fields) && (hasList || (queriesIn(fields).length === 0 && fields.some(holdsRows)));
}

/** "trigger" and "triggers" are a label over plain queries, and a heading over all else. */
function keyLabel(key: string, tree: Tree, loosely: boolean): boolean | null {
  const isHeading =
    /^triggers?$/.test(snakeCase(key)) && !tree.items?.every((item) => item.value !== undefined);
  return isHeading ? null : labelOfKey(key, loosely);
}

function isResult([key, tree]: Entry): boolean {
  return isKey(key, "result") && textOf(tree) !== "";
}
