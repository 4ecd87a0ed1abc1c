// Reads what a grader asserts about loading a skill: for `claude plugin eval`, Vally and promptfoo.
import { type Tree, textOf, textsOf } from "../../data/tree.js";
import { findField, snakeCase } from "./vocabulary.js";

export interface LoadAssertion {
  /** It is enough that one of these loads. An empty list means any skill. */
  names: string[];
  loads: boolean;
}

export function parseLoadAssertions(grader: Tree): LoadAssertion[] {
  const field = (key: string): Tree | undefined =>
    findField(grader, key) ?? findField(findField(grader, "config"), key);
  const each = (key: string, loads: boolean): LoadAssertion[] =>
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
      const [min, max] = [textOf(field("min")), textOf(field("max"))];
      // A minimum of 0 with a higher maximum asserts nothing.
      if (textOf(field("tool")) !== "Skill" || (min === "0" && max !== "0")) return [];
      return [{ names: extractNames(textOf(field("input_match"))), loads: max !== "0" }];
    }
    default:
      return [...each("skill_invoked", true), ...each("skill_not_invoked", false)];
  }
}

/**
 * The literal names in a regular expression.
 * It is never run, because an untrusted pattern could run for ever.
 */
function extractNames(pattern: string): string[] {
  const literals =
    pattern
      .replace(/\\[a-zA-Z"]|(?<!\\)\[[^[\]]*\]|\{[\d,]*\}|\.[*+]|\(\?[:!=]?/g, "|")
      .match(/(?:\\.|[^\\"'()[\]{}|?*+^$:])+:?/g) ?? [];
  // Text that ends in a colon is a plugin's name.
  return literals
    .map((literal) => literal.replace(/\\(.)/g, "$1").trim())
    .filter((name) => /[\p{L}\p{N}]/u.test(name) && !name.endsWith(":") && name !== "skill");
}
