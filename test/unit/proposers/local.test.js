import fc from "fast-check";
import { expect, test } from "vitest";
import { createRouter } from "#src/agents/local/router.js";
import { optimize } from "#src/index.js";
import { extractBodySentences } from "#src/proposers/local/body-sentences.js";
import { createLocalProposer } from "#src/proposers/local/proposer.js";
import { sentences } from "#src/util/text.js";
import { cases, siblings, skill } from "../../support/two-skills.js";

const BODY = `# Baking

Bakes **bread** and [sourdough](recipes.md) loaves at home. You must never open the oven.

## When to use

- Feeding a sourdough starter
- The user wants a crisper crust
- Scale a recipe for a crowd

## When not to use

- Simmering broth for a soup -> use soups

## Steps

Use it to warm the bowl first.

\`\`\`sh
This line is code and not prose.
\`\`\`
`;

async function candidatesFor(options) {
  const proposer = createLocalProposer("keywords", createRouter(null));
  const { rounds } = await optimize({
    skill: { ...skill, body: BODY },
    siblings,
    cases,
    // Each longer description wins one more topic, so that later rounds start from a kept rewrite.
    agent: ({ query, skills }) =>
      skills[0].description.length > 20 && /sourdough [c-m]/.test(query) ? ["baking"] : [],
    proposer: async (brief) =>
      (await proposer.propose(brief, { signal: new AbortController().signal })).candidates.map(
        ({ description }) => description,
      ),
    ...options,
  });
  return rounds.flatMap(({ candidates }) => candidates);
}

test("a body gives whole sentences, each with its role", () => {
  expect(extractBodySentences(BODY).map(({ role, text }) => `${role}: ${text}`)).toEqual([
    "summary: Bakes bread and sourdough loaves at home.",
    "use: Use when feeding a sourdough starter.",
    "use: Use when the user wants a crisper crust.",
    "use: Use it to scale a recipe for a crowd.",
    "exclusion: Do not use when simmering broth for a soup.",
  ]);
});

test.each([
  [
    "## When to use\n\n**Not suitable for:**\n\n- Rolling back a release",
    "Do not use when rolling back a release.",
  ],
  ["## When to use\n\nAvoid it when:\n\n- Rolling back a release", "Do not use when rolling back a release."],
  ["## When to use\n\nIt won't help with:\n\n- Rolling back a release"],
  ["## What this skill does not do\n\nRoll back or revert a broken release."],
  ["## Limitations\n\n### Overview\n\nRoll back or revert a broken release."],
  ["## When to use\n\nBefore you start, confirm:\n\n1. A defined scope exists"],
  ["## When to use\n\n- A canary rollout fails", "Use in this case: a canary rollout fails."],
  ["## When to use\n\n- Spring Boot hotfix releases", "Use in this case: Spring Boot hotfix releases."],
  ["## When to use\n\n- Following a major outage", "Use following a major outage."],
  ['## When to use\n\n- "ship it to prod now"\n- Deploys'],
  ["## Steps\n\n1. **Review actions**\n   Check the status of each action item."],
  ["Copyright 2025 Acme, all rights reserved.\n\nThe first step in the pipeline."],
  [
    "## When to use\n\n- Not for hotfixes or rollbacks\n- Never on a Friday",
    "Not for hotfixes or rollbacks.",
  ],
  ["You ship each release to production.", "Ship each release to production."],
  ["Erstellt Rechnungen für Kunden, z. B. Vereine.", "Erstellt Rechnungen für Kunden, z. B. Vereine."],
  ["यह ग्राहकों के लिए बिल बनाता है। धन्यवाद।", "यह ग्राहकों के लिए बिल बनाता है।"],
])("%j gives no false claim and no broken sentence", (body, ...expected) => {
  expect(extractBodySentences(`# Title\n\n${body}`).map(({ text }) => text)).toEqual(expected);
});

test("no body gives markup or a fragment", () => {
  const pieces = fc.constantFrom(
    ...BODY.split("\n"),
    "<b>Bold words in a tag here.</b>",
    "| A | B |",
    "> ",
    "1. ",
    "`",
    "(",
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(pieces, fc.string())), (lines) => {
      for (const { text } of extractBodySentences(lines.join("\n")))
        expect(text).toMatch(/^\p{Lu}[^<>|\n]+\.$/u);
    }),
  );
});

test("candidates open with what the skill does, and say nothing twice", async () => {
  const candidates = await candidatesFor({});
  expect(candidates.some(({ kept }) => kept)).toBe(true);
  expect(candidates[0].description).toContain(
    "Use when feeding a sourdough starter; or the user wants a crisper crust.",
  );
  for (const { description } of candidates) {
    expect(sentences(description)[0]).toBe("Bakes bread and sourdough loaves at home.");
    for (const word of ["starter", "crust", "crowd"])
      expect(description.split(word).length).toBeLessThanOrEqual(2);
  }
});

test("candidates hold the text to keep and fit the length", async () => {
  const candidates = await candidatesFor({ keep: ["Metric only"], maxLength: 100 });
  expect(candidates).not.toEqual([]);
  for (const { description, train } of candidates) {
    expect(description).toContain("Relates to Metric only.");
    expect(train).not.toBeNull();
  }
});

test("a block of data is passed over, and the prose around it is not", () => {
  const [first, last] = ["Bakes bread and sourdough loaves at home.", "Use when a loaf needs a new recipe."];
  const body = `${first}\n\nShapes rolls and buns by hand. ${"A_".repeat(6000)}\n\n${last}\n`;
  expect(extractBodySentences(body).map(({ text }) => text)).toEqual([first, last]);
});
