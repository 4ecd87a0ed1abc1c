// Skills that are rewritten together, through the library and on agents whose every answer a test chooses.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { prepareCases } from "#src/core/cases/case.js";
import { firesForGroup, mergeCasesOf } from "#src/core/cases/group-cases.js";
import { listCombinations } from "#src/engine/optimize/group/combinations.js";
import { applyResult, dryRun, optimizeTogether, renderReport, resume } from "#src/index.js";
import {
  casesOf,
  confusedPair,
  NEW,
  OLD,
  pairAgent,
  pairDrafter,
  pairSkills,
} from "../../support/confused-pair.js";
import { project } from "../../support/project.js";
import { skillText } from "../../support/two-skills.js";

const skills = ["invoices", "expenses"];
const proposeNew = ({ round, skill }) => (round === 1 ? [NEW[skill.name]] : []);
const together = (files, options) =>
  optimizeTogether({ dir: project(files).dir, skills, agent: pairAgent, proposer: proposeNew, ...options });
const reasonsOf = (result) =>
  result.together.rounds.flatMap(({ candidates }) => candidates.map(({ reason }) => reason));
const descriptionOf = (offered, name) => offered.find((skill) => skill.name === name).description;
const ownerOf = (query) => ({ bill: "invoices", receipt: "expenses" })[query.split(" ")[0]];
const WITH_AND_WITHOUT_DRAFTS = [
  ["likely", confusedPair, {}],
  ["proven", pairSkills, { drafter: pairDrafter }],
];

describe.each(WITH_AND_WITHOUT_DRAFTS)("where a kept rewrite is %s", (evidence, files, more) => {
  test("both rewrites are kept, though neither fixes anything alone", async () => {
    const result = await together(files, more);
    expect(result).toMatchObject({ status: "complete", verdict: "improved", evidence });
    expect(
      result.skills.map(({ skill, verdict, best }) => [skill, verdict, best.description, best.heldOut.f1]),
    ).toEqual(skills.map((name) => [name, "improved", NEW[name], 1]));
    expect(reasonsOf(result).filter((reason) => /^it fixed 0 of/.test(reason))).toHaveLength(2);
  });

  test("a gain of one skill at the cost of the other is not kept, however large", async () => {
    // The rewrite wins all its own requests back. It also costs the other skill a few, which then load nothing.
    const agent = ({ query, skills: offered }) => {
      const isNew = descriptionOf(offered, "invoices") === NEW.invoices;
      if (ownerOf(query) === "invoices") return isNew ? ["invoices"] : [];
      const isLost = isNew && /alpha|echo|golf|kilo|x1$/.test(query);
      return ownerOf(query) && !isLost ? ["expenses"] : [];
    };
    const result = await together(files, { ...more, agent });
    expect([result.verdict, result.diff]).toEqual(["unchanged", ""]);
    expect(reasonsOf(result)).toContainEqual(
      expect.stringContaining("at the cost of expenses, whose F1 fell"),
    );
  });

  test("a skill that needs no rewrite keeps its description", async () => {
    const agent = ({ query, skills: offered }) =>
      ownerOf(query)
        ? [descriptionOf(offered, "invoices") === NEW.invoices ? ownerOf(query) : "invoices"]
        : [];
    const proposer = ({ round, skill }) =>
      round === 1 ? [skill.name === "invoices" ? NEW.invoices : `${OLD.expenses} More.`] : [];
    const result = await together(files, { ...more, agent, proposer });
    expect(result.skills.map(({ verdict, diff }) => [verdict, diff !== ""])).toEqual([
      ["improved", true],
      ["unchanged", false],
    ]);
    expect(renderReport(result, "text").replace(/\s+/g, " ")).toContain("expenses can stay as it is.");
  });

  test("rewrites that load both skills for everything separate nothing", async () => {
    const agent = (request) =>
      descriptionOf(request.skills, "invoices") === NEW.invoices && ownerOf(request.query)
        ? skills
        : pairAgent(request);
    expect(await together(files, { ...more, agent })).toMatchObject({ verdict: "unchanged", diff: "" });
  });

  test("no proposer is shown a validation or held-out request", async () => {
    const briefs = [];
    const proposer = (brief) => briefs.push(brief) && (brief.round < 3 ? [`Text ${brief.round}.`] : []);
    const { together: search } = await together(files, { ...more, proposer });
    const unseen = search.cases.filter(({ split }) => split !== "train");
    expect(unseen.length).toBeGreaterThan(5);
    expect(unseen.filter(({ query }) => JSON.stringify(briefs).includes(query))).toEqual([]);
    const [first, second, third] = briefs;
    expect([first.rewrittenWith, second.rewrittenWith]).toEqual([["expenses"], ["invoices"]]);
    expect(third.earlier.map(({ description }) => description)).toEqual(["Text 1."]);
    expect(first.train.find(({ query }) => ownerOf(query) === "expenses")).toMatchObject({
      shouldTrigger: false,
      borrowedFrom: "expenses",
    });
  });

  test("a run that is stopped and resumed gives the same result", async () => {
    const place = project(files);
    const options = {
      dir: place.dir,
      skills,
      agent: pairAgent,
      proposer: proposeNew,
      ...more,
      out: place.path("runs"),
      cache: false,
    };
    const whole = await optimizeTogether(options);
    const stopped = await optimizeTogether({ ...options, maxTrials: Math.floor(whole.usage.trials / 2) });
    expect([stopped.status, stopped.diff]).toEqual(["partial", ""]);
    const resumed = await resume({ ...options, run: stopped.id, maxTrials: 10_000 });
    expect([resumed.together, resumed.skills, resumed.usage]).toEqual([
      whole.together,
      whole.skills,
      whole.usage,
    ]);
    expect((await dryRun(optimizeTogether, options)).plan.mostTrials).toBeGreaterThan(whole.usage.trials);
  });

  test("trials that fail under the rewrites never get them kept", async () => {
    const agent = (request) => {
      if (descriptionOf(request.skills, "expenses") === NEW.expenses && ownerOf(request.query) === "expenses")
        return "no list";
      return pairAgent(request);
    };
    const result = await together(files, { ...more, agent, runs: 1, concurrency: 64, maxTrials: 150 });
    expect([result.verdict, result.diff]).toEqual(["inconclusive", ""]);
  });
});

test("the drafter of unseen cases is shown neither description, and each skill gets its share of drafts", async () => {
  const briefs = [];
  const result = await together(pairSkills, { drafter: (brief) => briefs.push(brief) && pairDrafter(brief) });
  const blind = JSON.stringify(briefs.filter(({ purpose }) => purpose !== "train"));
  expect(blind).toContain("Files each receipt");
  expect(blind).not.toContain("Handles");
  const [first, second] = result.skills.map(({ drafts }) => drafts.cases);
  expect(first.length).toBe(second.length);
  expect(first.every(({ query }) => /(?:train|validation|test)i/.test(query))).toBe(true);
});

test("a request that is drafted for both skills is used once", async () => {
  const drafter = (brief) => [
    { query: `weather ${brief.purpose} everywhere`, shouldTrigger: false },
    ...pairDrafter(brief),
  ];
  const queries = (await together(pairSkills, { drafter })).together.cases.map(({ query }) => query);
  expect(queries).toContain("weather train everywhere");
  expect(new Set(queries).size).toBe(queries.length);
});

test("the verdict names a skill that takes more of the other's train cases than before", async () => {
  const pinned = { query: "receipt zulu", should_trigger: true, split: "train" };
  const files = { ...confusedPair, "evals/skills/expenses/triggers.json": [...casesOf("expenses"), pinned] };
  const agent = ({ query, skills: offered }) => {
    const isNew = descriptionOf(offered, "invoices") === NEW.invoices;
    if (!ownerOf(query)) return [];
    return [isNew ? (query === pinned.query ? "invoices" : ownerOf(query)) : "expenses"];
  };
  const result = await together(files, { agent });
  expect(renderReport(result, "text").replace(/\s+/g, " ")).toMatch(
    /^Verdict: improved.* but false triggers rose for invoices on the train cases from 0 to 1\./,
  );
});

test("the requests of a third skill are not taken", async () => {
  const third = {
    "skills/payroll/SKILL.md": skillText({ name: "payroll", description: "Pays wages." }),
    "evals/skills/payroll/triggers.json": [..."abcdefgh"].map((letter) => ({
      query: `wages ${letter}${letter}`,
      should_trigger: true,
    })),
  };
  const proposer = ({ round, skill }) => (round === 1 ? [`${NEW[skill.name]} Also wages.`] : []);
  const result = await together({ ...confusedPair, ...third }, { proposer });
  expect(result.diff).toBe("");
  expect(reasonsOf(result)).toContainEqual(expect.stringContaining("takes cases from payroll"));
});

test("given candidates are crossed, so the right two need not have the same rank", async () => {
  const place = project(confusedPair);
  const candidates = {
    invoices: ["Handles papers.", NEW.invoices],
    expenses: [NEW.expenses, "Handles slips."],
  };
  const result = await optimizeTogether({ dir: place.dir, skills, agent: pairAgent, candidates });
  await applyResult(result);
  for (const name of skills)
    expect(place.read(`skills/${name}/SKILL.md`)).toContain(`description: ${NEW[name]}\n`);
});

test("a request that both skills have is one case, on one side of the split", async () => {
  const asNegatives = casesOf("expenses").map((row) => ({ ...row, should_trigger: false }));
  const files = {
    ...confusedPair,
    "evals/skills/invoices/triggers.json": [...casesOf("invoices"), ...asNegatives],
  };
  const { cases } = (await together(files)).together;
  expect(cases).toHaveLength(36);
  const inValidation = cases.filter(({ split }) => split === "validation").map(({ query }) => ownerOf(query));
  expect(skills.map((name) => inValidation.filter((owner) => owner === name).length)).toEqual([5, 5]);
});

test("a merged case is right exactly if each skill that has a label for it is", () => {
  const names = ["a", "b", "c"];
  const row = fc.record({
    query: fc.constantFrom("p", "q", "r"),
    shouldTrigger: fc.boolean(),
    expectedSkill: fc.constantFrom(null, "a", "b", "z"),
  });
  const suite = fc.uniqueArray(row, { selector: ({ query }) => query });
  fc.assert(
    fc.property(fc.tuple(suite, suite, suite), fc.subarray([...names, "z"]), (suites, loaded) => {
      const members = names.map((name, index) => ({
        skill: { name },
        cases: prepareCases(suites[index], [...names, "z"]),
      }));
      for (const { item, labels } of mergeCasesOf(members)) {
        for (const { skill, cases } of members) {
          const own = cases.find(({ query }) => query === item.query);
          if (own) expect(own.shouldTrigger ? labels.wanted : labels.unwanted).toContain(skill.name);
        }
        const areAllRight =
          labels.wanted.every((name) => loaded.includes(name)) &&
          !labels.unwanted.some((name) => loaded.includes(name));
        expect(firesForGroup(labels, loaded) === item.shouldTrigger).toBe(areAllRight);
      }
    }),
    { seed: 1 },
  );
});

test("every combination of a pair is listed in the end, those of equal rank first", () => {
  const listed = [
    ...listCombinations(
      ["a0", "b0"],
      [
        [["a3"], []],
        [
          ["a1", "a2"],
          ["b1", "b2"],
        ],
      ],
    ),
  ].map(String);
  expect(listed[0]).toBe("a3,b0");
  expect(new Set(listed).size).toBe(4 * 3 - 1);
  expect(
    [
      ...listCombinations(
        ["a0", "b0"],
        [
          [
            ["a1", "a2"],
            ["b1", "b2"],
          ],
        ],
      ),
    ]
      .slice(0, 4)
      .map(String),
  ).toEqual(["a1,b1", "a2,b2", "a1,b0", "a0,b1"]);
});
