import fc from "fast-check";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { evaluate } from "#src/index.js";
import { renderMarkdown } from "#src/report/markdown.js";
import { buildReports } from "#src/report/model/build.js";

describe("Markdown", () => {
  const missing = (queries) =>
    evaluate({
      skill: { name: "s", description: "d" },
      cases: queries.map((query) => ({ query, shouldTrigger: true })),
      agent: () => [],
      runs: 1,
    });

  test("stays under GitHub's limit, and says what it left out", async () => {
    const run = await missing(Array.from({ length: 300 }, (_, index) => `${index} ${"<語".repeat(400)}`));
    for (const count of [1, 400]) {
      const markdown = renderMarkdown(buildReports([run], []).flatMap((view) => Array(count).fill(view)));
      expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
      expect(markdown).toMatch(/more are in the HTML report.*Agent: custom/s);
    }
  });

  test("no text makes an element, a mention or a reference", async () => {
    const run = await missing(["q"]);
    const piece = fc.constantFrom(
      ..."\\ ` * _ [ ] ( ) < > & | # - + ! ~ = 1. a @a #1 www.a.bc http://a.bc".split(" "),
      " ",
      "\n",
      "    ",
    );
    const tagsWith = (text) => {
      const [skill] = run.skills;
      const skills = [{ ...skill, description: text, cases: [{ ...skill.cases[0], query: text }] }];
      const markdown = renderMarkdown(buildReports([{ ...run, skills, warnings: [text] }], []));
      const html = marked.parse(markdown);
      // The description is code, so that it is copied as it is. GitHub links nothing inside code.
      const code = [];
      marked.walkTokens(
        marked.lexer(markdown),
        (token) => token.type === "codespan" && code.push(token.text),
      );
      expect(code).toEqual([text.replace(/\n+/g, " ")]);
      expect(html.replace(/<code>.*<\/code>/, "")).not.toMatch(/@a|(?<!&)#1/);
      return html.match(/<\/?\w+/g);
    };
    fc.assert(
      fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
        expect(tagsWith(`${pieces.join("")} z`)).toEqual(tagsWith("z"));
      }),
    );
  });
});
