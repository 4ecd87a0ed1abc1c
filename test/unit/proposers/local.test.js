import fc from "fast-check";
import { expect, test } from "vitest";
import { keywordModel } from "#src/agents/local/agent.js";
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
  const proposer = createLocalProposer("keywords", keywordModel("keywords", "v2").route);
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
    "exclusion: Do not use it when simmering broth for a soup.",
  ]);
});

test.each([
  [
    "## When to use\n\n**Not suitable for:**\n\n- Rolling back a release",
    "Do not use it when rolling back a release.",
  ],
  [
    "## When to use\n\nAvoid it when:\n\n- Rolling back a release",
    "Do not use it when rolling back a release.",
  ],
  ["## When to use\n\nIt won't help with:\n\n- Rolling back a release"],
  ["## What this skill does not do\n\nRoll back or revert a broken release."],
  ["## Limitations\n\n### Overview\n\nRoll back or revert a broken release."],
  ["## When to use\n\nBefore you start, confirm:\n\n1. A defined scope exists"],
  ["## When to use\n\n- A canary rollout fails", "Use when a canary rollout fails."],
  ["## When to use\n\n- Bleed hydraulic brakes", 'Use it for cases such as "bleed hydraulic brakes".'],
  ["## When not to use\n\n- Motorcycle brakes", 'Do not use it for cases such as "motorcycle brakes".'],
  ["## When to use\n\n- How to adjust cable tension", "Use when asked how to adjust cable tension."],
  ["## When to use\n\nThe user may also give:\n\n- Performance requirements"],
  [
    "## When to use\n\n- Bugs in production\n- Under time pressure",
    "Use it for bugs in production.",
    "Use it under time pressure.",
  ],
  [
    "Use it for:\n\n- Spring Boot hotfix releases\n\n## Notes\n\nWe run Spring Boot.",
    'Use it for cases such as "Spring Boot hotfix releases".',
  ],
  [
    "## When to use\n\n- Debug flaky tests\n- Build cache is stale",
    "Use it to debug flaky tests.",
    'Use it for cases such as "build cache is stale".',
  ],
  ["## When to use\n\n- Post-meeting summarization", "Use it for post-meeting summarization."],
  [
    "## When not to use\n\n- The change is small: ship it; ask later",
    "Do not use it when the change is small.",
  ],
  ["## When to use\n\nConfirm both; if one fails, stop.\n\n1. A defined scope exists"],
  [
    "## Steps\n\nWhen asked to plan a release, follow these steps:\n\n1. Pick a date",
    "Use when asked to plan a release.",
  ],
  [
    "Practical guidance for shipping releases safely.",
    "Provides practical guidance for shipping releases safely.",
  ],
  [
    "Release engine that tags and ships builds.",
    "This skill is a release engine that tags and ships builds.",
  ],
  [
    "Friday is the worst day for a release.\nIt ships a build in one step.",
    "This skill ships a build in one step.",
  ],
  [
    "## When to use\n\n- Notarizing a deed: use notary\n- Drawing a plan — not supported\n- ~~Writing Helm charts~~",
  ],
  ["## When to use another skill\n\n- Rolling back a release"],
  ["## When to use\n\n**Poor fit:**\n\n- Rolling back a release"],
  ["## When to use\n\nUse db-admin when:\n\n- Rolling back a release"],
  ["## When to use\n\n- Before shipping a build, always check the logs", "Use it before shipping a build."],
  [
    "## When to use\n\n- **Cleaning up old history** Squash and reorder commits",
    "Use when cleaning up old history.",
  ],
  ["Requires Node 18 and an API key.\n\nShips a build to every region.", "Ships a build to every region."],
  ["Shipping builds to every region at once.", "Helps with shipping builds to every region at once."],
  ["Day 2 morning of the release week."],
  ["Inputs (declared): a build and its release notes."],
  ["Ships a build to every region.what changed, and who knows.", "Ships a build to every region."],
  ["## When to use\n\n- Following a major outage", "Use it following a major outage."],
  ['## When to use\n\n- "ship it to prod now"\n- Deploys', 'Use it for cases such as "ship it to prod now".'],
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
    "Use when feeding a sourdough starter, when the user wants a crisper crust, or to scale a recipe for a crowd.",
  );
  for (const { description } of candidates) {
    expect(sentences(description)[0]).toBe("Bakes bread and sourdough loaves at home.");
    for (const word of ["starter", "crust", "crowd"])
      expect(description.split(word).length).toBeLessThanOrEqual(2);
  }
});

const descriptionsFor = async (description, body) =>
  (await candidatesFor({ skill: { ...skill, description, body }, agent: () => [] })).map(
    (candidate) => candidate.description,
  );

test("a long list becomes two sentences, and a shared subject is said once", async () => {
  const tasks = ["knead dough", "shape rolls", "score crusts", "feed starters", "glaze buns", "proof loaves"];
  const items = tasks.map((task) => `- Mix and ${task}`).join("\n");
  const [first] = await descriptionsFor(
    skill.description,
    `Bakes bread at home every day.\n\nUse this skill when the user wants to:\n\n${items}`,
  );
  expect(first).toBe(
    "Bakes bread at home every day. Use when the user wants to mix and knead dough, to mix and shape rolls, or to mix and score crusts. Also use it when the user wants to mix and feed starters, to mix and glaze buns, or to mix and proof loaves.",
  );
});

test("a sound description does not get the body's opening as a second one", async () => {
  const own = "Makes loaves of every kind in an ordinary home oven, from flour, water and salt.";
  const extended = (await descriptionsFor(own, BODY)).filter((text) => text.startsWith(own));
  expect(extended).not.toEqual([]);
  for (const text of extended) {
    expect(text).toMatch(/ Use (when|it to) /);
    expect(text).not.toContain("Bakes bread");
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
