// Reads what a grader asserts about loading a skill, in the formats of `claude plugin eval`, Vally and
// promptfoo.
import { type Tree, textOf, textsOf } from "../data/tree.js";
import { fieldNamed, snakeCase } from "./vocabulary.js";

export interface Demand {
  /** It is enough that one of these loads. An empty list means any skill. */
  names: string[];
  loads: boolean;
}

export function demandsOf(grader: Tree): Demand[] {
  const field = (key: string): Tree | undefined =>
    fieldNamed(grader, key) ?? fieldNamed(fieldNamed(grader, "config"), key);
  const each = (key: string, loads: boolean): Demand[] =>
    textsOf(field(key)).map((name) => ({ names: [name], loads }));
  switch (snakeCase(textOf(field("type")))) {
    case "skill_invocation":
      return [
        ...each("required", true),
        ...each("required_skills", true),
        ...each("disallowed", false),
        ...each("forbidden_skills", false),
      ];
    case "skill_used":
      return each("value", true);
    case "not_skill_used":
      return each("value", false);
    case "tool_used": {
      const [least, most] = [textOf(field("min")), textOf(field("max"))];
      // A minimum of 0 with a higher maximum asserts nothing.
      if (textOf(field("tool")) !== "Skill" || (least === "0" && most !== "0")) return [];
      return [{ names: namesIn(textOf(field("input_match"))), loads: most !== "0" }];
    }
    default:
      return [...each("skill_invoked", true), ...each("skill_not_invoked", false)];
  }
}

/**
 * The literal names in a regular expression.
 * It is never run, because an untrusted pattern could run for ever.
 */
function namesIn(pattern: string): string[] {
  const literals =
    pattern
      .replace(/\\[a-zA-Z"]|(?<!\\)\[[^[\]]*\]|\{[\d,]*\}|\.[*+]|\(\?[:!=]?/g, "|")
      .match(/(?:\\.|[^\\"'()[\]{}|?*+^$:])+:?/g) ?? [];
  // Text that ends in a colon is a plugin's name.
  return literals
    .map((literal) => literal.replace(/\\(.)/g, "$1").trim())
    .filter((name) => /[\p{L}\p{N}]/u.test(name) && !name.endsWith(":") && name !== "skill");
}
