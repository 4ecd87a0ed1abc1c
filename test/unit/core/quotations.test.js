import { expect, test } from "vitest";
import { createQuotationRemover } from "#src/util/quotations.js";

test.each([
  ["Fills in PDF forms from data. Use for tax.", "A: **fills** in `PDF`\n> forms from data; B", "A: **; B"],
  [
    "Use when the user wants zebra loaves proved fast",
    "It gets zebra loaves proved fast",
    "It gets zebra loaves proved fast",
  ],
  ["Use when the user wants zebra loaves proved fast", "If the user wants zebra loaves, knead", "If , knead"],
  ["Bakes rye bread. And much else besides that.", "It bakes rye bread, and rye", "It , and rye"],
  ["根据用户提供的数据填写表格", "本技能根据用户提供的\n数据填写表格并保存", "本技能并保存"],
])("passages of %j are cut (%#)", (source, text, rest) => {
  expect(createQuotationRemover(source)(text)).toBe(rest);
});
