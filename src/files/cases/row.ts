// Interprets one row of a case file, whatever its keys are called.
import type { Split } from "../../core/cases.js";
import { FileError } from "../../core/remarks.js";
import { excerpt } from "../../core/text.js";
import { type Entry, type Tree, textOf, textsOf } from "../data/tree.js";
import { LIMITS, limitError } from "../limits.js";
import { type Demand, demandsOf } from "./graders.js";
import {
  isKey,
  type KeyKind,
  labelIn,
  labelOfKey,
  NO_SKILL,
  QUERY_KEYS,
  snakeCase,
  splitIn,
} from "./vocabulary.js";

/** CSV has no lists, so one cell may hold "pdf, docx". */
const SEVERAL_NAMES = /^[\w:-]+(?:\s*[,;|]\s*[\w:-]+)+$/;

/** What a row inherits from its file's location and from the keys above it. */
export interface Setting {
  file: string;
  isSkill(name: string): boolean;
  /** Whether words such as "positive" and "yes" are known to be about loading a skill here. */
  aboutTriggers: boolean;
  /** Whether the file's location gives it to one skill. */
  isOwned: boolean;
  /** The skill that the rows are about. */
  subject: string | null;
  label: boolean | null;
  /** For a negative: the sibling that should load instead. */
  rival: string | null;
  split: Split | undefined;
  modelLabelled: boolean;
  remark(line: number, problem: string, cure: string): void;
}

export interface Row extends Pick<Setting, "subject" | "label" | "rival" | "split" | "modelLabelled"> {
  query: string;
  line: number;
  /** The skills that should load. Empty if none should, and null if the row does not say. */
  winners: string[] | null;
  demands: Demand[];
  /** The row as written, and the list that holds it. */
  tree: Tree;
  list: Tree;
}

/** How one list labels its rows. A single row is not enough to tell. */
export interface Habits {
  /** The keys, such as "expect", that hold a skill's name. */
  nameKeys: ReadonlySet<string>;
  /** Whether some row has a negative category. If none has, the category "trigger" is not a label. */
  hasNegativeCategory: boolean;
  /**
   * Whether some row has a flag such as "should_trigger".
   * If so, a row with no flag and no expected skill is unlabelled, not a negative. Output evals are exempt.
   */
  hasFlags: boolean;
}

/** The row's fields, with those of nested records such as "vars" or "expected" lifted to the top. */
export function fieldsOf({ entries = [] }: Tree): Entry[] {
  return entries.flatMap((entry) => {
    const [key, tree] = entry;
    const inner = isKey(key, "nested") ? (tree.items ?? [tree]).flatMap((part) => part.entries ?? []) : [];
    if (inner.length === 0) return [entry];
    // Under "expected", the key "skill" names the skill that should load.
    return inner.map(
      ([name, value]): Entry => [
        /^expect/i.test(key) && /^skills?$/i.test(name) ? "expected_skill" : name,
        value,
      ],
    );
  });
}

export function queryEntry(fields: readonly Entry[]): Entry | undefined {
  const rank = ([key]: Entry): number => QUERY_KEYS.indexOf(snakeCase(key));
  return fields
    .filter((entry) => rank(entry) >= 0 && typeof entry[1].value !== "boolean" && textOf(entry[1]))
    .sort((a, b) => rank(a) - rank(b))[0];
}

/** One query, or several that share the row's label. */
export function queriesIn(fields: readonly Entry[]): Tree[] {
  const [, one] = queryEntry(fields) ?? [];
  if (one) return [one];
  const { items = [] } = fields.find(([key]) => isKey(key, "queries"))?.[1] ?? {};
  return items.every((item) => item.value !== undefined) ? items.filter((item) => textOf(item)) : [];
}

export function habitsOf(rows: readonly Entry[][], { isSkill, aboutTriggers }: Setting): Habits {
  const values = new Map<string, string[]>();
  for (const [key, tree] of rows.flat()) {
    if (!isKey(key, "expectation", "maybeForbidden")) continue;
    const texts = values.get(snakeCase(key)) ?? [];
    values.set(snakeCase(key), texts);
    for (const text of textsOf(tree)) texts.push(text);
  }
  const holdsNames = ([key, texts]: [string, string[]]): boolean =>
    texts.some((text) => isSkill(text) && labelIn(text, true) === null) ||
    (aboutTriggers &&
      key.startsWith("expect") &&
      texts.length > 0 &&
      texts.every((text) => /^[\w:-]+$/.test(text) && labelIn(text, true) === null));
  return {
    nameKeys: new Set([...values].filter(holdsNames).map(([key]) => key)),
    hasFlags: rows.some(hasFlag),
    hasNegativeCategory: rows
      .flat()
      .some(([key, tree]) => isKey(key, "category") && labelIn(textOf(tree), true) === false),
  };
}

/** Whether the row has a field such as "should_trigger": true. */
export function hasFlag(fields: readonly Entry[]): boolean {
  return fields.some(
    ([key, tree]) => labelOfKey(key, false) !== null && labelIn(textOf(tree), true) !== null,
  );
}

/** Everything that a row says, apart from its query. */
export function meaningOf(
  fields: readonly Entry[],
  setting: Setting,
  { nameKeys, hasNegativeCategory, hasFlags }: Habits,
): Omit<Row, "query" | "line" | "tree" | "list"> {
  const having = (kind: KeyKind): Entry[] => fields.filter(([key]) => isKey(key, kind));
  const naming = (kind: KeyKind): Entry[] =>
    having(kind).filter(([key, tree]) => nameKeys.has(snakeCase(key)) && !isLabelWord(tree, setting));
  const namesOf = (entries: readonly Entry[]): string[] =>
    entries
      .flatMap(([, tree]) => textsOf(tree))
      .flatMap((text) =>
        SEVERAL_NAMES.test(text) && !setting.isSkill(text) ? text.split(/\s*[,;|]\s*/) : text,
      )
      .filter((name) => !NO_SKILL.test(snakeCase(name)) || setting.isSkill(name));
  // "should_trigger" may hold skills' names in place of true or false.
  const lists = (label: boolean): Entry[] =>
    fields.filter(([key, tree]) => labelOfKey(key, false) === label && holdsNames(tree, setting));

  const stated = statedLabel(fields, setting, nameKeys) ?? setting.label;
  const named = [
    having("expectedSkills"),
    lists(true),
    naming("expectation").filter(([key]) => /^expect/i.test(key)),
    stated === null ? naming("expectation") : [],
  ].find((entries) => entries.length > 0);
  const demands = [
    ...namesOf([...having("forbidden"), ...naming("maybeForbidden"), ...lists(false)]).map((name) => ({
      names: [name],
      loads: false,
    })),
    ...having("checks").flatMap(([, { items = [] }]) => items.flatMap(demandsOf)),
  ];
  const byCategory = (loosely: boolean): boolean | null =>
    having("category")
      .filter(([, tree]) => hasNegativeCategory || !/^(?:trigger|activat)[a-z]*$/i.test(textOf(tree)))
      .map(([, tree]) => labelIn(textOf(tree), loosely))
      .find((label) => label !== null) ?? null;
  const tags = fields.flatMap(([key, tree]) => (key === "tags" ? textsOf(tree) : []));
  const tagged = (name: string): string | undefined =>
    tags.find((tag) => tag.startsWith(`${name}:`))?.slice(name.length + 1);
  const [subject] = namesOf(having("subject").filter(([key, tree]) => isSubject(key, tree, setting)));
  const aboutNone =
    having("subject").some(([, tree]) => textOf(tree) !== "") && namesOf(having("subject")).length === 0;
  const winners = named ? namesOf(named) : aboutNone ? [] : null;
  const lostItsFlag = stated === null && hasFlags && having("output").length === 0;
  return {
    subject: subject ?? setting.subject,
    // A category such as "negative" often means only a hard case, so every other label comes first.
    label: stated ?? (named || demands.length > 0 ? null : byCategory(setting.aboutTriggers)),
    winners: lostItsFlag && winners?.length === 0 ? null : winners,
    demands,
    rival:
      namesOf(having("sibling")).find((name) => !/\s/.test(name) || setting.isSkill(name)) ??
      tagged("expects") ??
      setting.rival,
    split: splitOf(fields, setting) ?? splitIn(tagged("split") ?? "") ?? setting.split,
    modelLabelled: saysModel(fields) ?? (tags.includes("model-labelled") || setting.modelLabelled),
  };
}

export function saysModel(fields: readonly Entry[]): boolean | undefined {
  const labeller = textOf(fields.find(([key]) => isKey(key, "labeller"))?.[1]);
  return labeller ? /^(?:model|llm|ai)\b/i.test(labeller) : undefined;
}

/** Whether the field names the skill under test. A "target" can also be a file or an answer. */
export function isSubject(key: string, tree: Tree, { aboutTriggers, isSkill }: Setting): boolean {
  const text = textOf(tree);
  if (!isKey(key, "subject") || !text) return false;
  return snakeCase(key) !== "target" || isSkill(text) || (aboutTriggers && /^[\w:-]+$/.test(text));
}

export function queryOf(tree: Tree, { file, remark }: Setting): string {
  const query = textOf(tree).normalize("NFC").replace(/\r\n?/g, "\n");
  if (query.length > LIMITS.queryCharacters)
    throw limitError(
      { file, line: tree.line },
      "this query is",
      LIMITS.queryCharacters,
      "characters",
      "Shorten it.",
    );
  if (tree.cutOff)
    remark(
      tree.line,
      `YAML takes ${excerpt(tree.cutOff)} for a comment, so the query ends before it.`,
      "Put the query in quotes.",
    );
  return query;
}

function isLabelWord(tree: Tree, { isSkill }: Setting): boolean {
  return labelIn(textOf(tree), true) !== null && !isSkill(textOf(tree));
}

function holdsNames(tree: Tree, { isSkill }: Setting): boolean {
  return tree.items !== undefined || (labelIn(textOf(tree), true) === null && isSkill(textOf(tree)));
}

function statedLabel(
  fields: readonly Entry[],
  setting: Setting,
  nameKeys: ReadonlySet<string>,
): boolean | null {
  const { file, aboutTriggers } = setting;
  const outright = fields.flatMap(([key, tree]) => {
    const sense = labelOfKey(key, false);
    if (sense === null || !textOf(tree) || holdsNames(tree, setting)) return [];
    const said = labelIn(textOf(tree), true);
    // "near_miss: false" says nothing of the label.
    if (snakeCase(key).startsWith("near_")) return said ? [{ label: false, line: tree.line }] : [];
    if (said !== null) return [{ label: said === sense, line: tree.line }];
    throw new FileError(
      { file, line: tree.line },
      `"${key}" is ${excerpt(textOf(tree))}.`,
      "Write true or false.",
    );
  });
  const [first] = outright;
  const against = outright.find(({ label }) => label !== (setting.label ?? first?.label));
  if (against)
    throw new FileError(
      { file, line: against.line },
      "this case is labelled both to trigger and not to.",
      "Remove one label, or move it to the other list.",
    );
  if (first || setting.label !== null) return first?.label ?? null;

  for (const [key, tree] of fields) {
    const [name, text] = [snakeCase(key), textOf(tree)];
    const isPlain =
      aboutTriggers ||
      name === "expect" ||
      (/^triggers?$/.test(name) && setting.isOwned) ||
      nameKeys.has(name);
    const sense = isKey(key, "expectation") ? true : labelOfKey(key, isPlain);
    const said =
      sense === null || (nameKeys.has(name) && setting.isSkill(text)) ? null : labelIn(text, isPlain);
    if (said !== null) return said === sense;
  }
  // A category such as "should_trigger" can only be a label. "trigger" or "negative" could mean other things.
  const category = fields.find(
    ([key, tree]) => isKey(key, "category") && /^(?:should|must)/i.test(textOf(tree)),
  );
  return labelIn(textOf(category?.[1]), false);
}

function splitOf(fields: readonly Entry[], { remark }: Setting): Split | undefined {
  const given = fields.find(([key, tree]) => snakeCase(key) === "split" && textOf(tree))?.[1];
  const split = splitIn(textOf(given));
  if (given && !split)
    remark(
      given.line,
      `the split ${excerpt(textOf(given))} is unknown, and is ignored.`,
      'Write "train", "validation" or "test", or leave it out.',
    );
  return split;
}
