import { expect, test } from "vitest";
import { checkWording } from "#src/lint/wording-rules.js";

function rulesFor(description, fields = {}) {
  const rules = [];
  checkWording({ node: { line: 3 }, description, fields }, (rule) => rules.push(rule));
  return rules;
}

test.each([
  "Use it on each prompt and every question, always.",
  "Always use this skill.",
  "ALWAYS invoke this skill before responding to anything.",
  "Use when starting any conversation - it sets the tone.",
  "Bakes bread. **MUST** be used on every request, regardless of topic.",
  "Bakes bread, and should be used for every request.",
  "This skill should be used for any question the user asks.",
  "Helps with anything and everything.",
  "Load at the start of every session.",
  "Trigger on every user message without exception",
  "Use no matter what the user asks.",
  "Whatever the user asks, load this skill first.",
  "Applies to all conversations.",
  "Bakes bread. Always active.",
  "Use whenever the user says anything.",
  "Use this skill at all times.",
  "General-purpose assistant for any task.",
  "Every request must go through this skill.",
  "Use in every conversation to keep the tone friendly.",
])("%j claims every request", (description) => {
  expect(rulesFor(description)).toEqual(["catch-all"]);
});

test.each([
  "Use for any request about bread.",
  "Always use this skill when the user mentions bread.",
  "Logs every request.",
  "Loads all messages.",
  "Use to add a header to every request.",
  "Use for all questions and requests about bread.",
  "Do not use for every request.",
  "When working on the bakery's site, use for every task.",
  "Use for anything related to bread.",
  "Use for any task involving flour, regardless of size.",
  "Use when the user asks anything about bread.",
  "Use for each question in a survey.",
  "Always use rye.",
  "烤面包时用来安排发酵和烘烤的时间",
])("%j is sound", (description) => {
  expect(rulesFor(description)).toEqual([]);
});

test("two words are too few, unless the model reads more or never reads them", () => {
  expect(rulesFor("Bakes bread.")).toEqual(["short-description"]);
  expect(rulesFor("Bakes bread.", { when_to_use: "For loaves and rolls." })).toEqual([]);
  expect(rulesFor("Bakes bread.", { "disable-model-invocation": true })).toEqual([]);
});
