// compare --against on changes other than one edited description.
import { rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { routing, scripted } from "../support/anthropic.js";
import { project, repository } from "../support/project.js";
import { casesPath, DESCRIPTIONS, described, skillPath, threeSkills } from "../support/three-skills.js";
import { KEYWORDS, WORD_AGENT } from "../support/two-skills.js";

const AGAINST = ["compare", "--against", "main"];
const LOCAL = [...AGAINST, ...KEYWORDS];
// A word that two skills share counts for less, so on `local` an overbroad skill may only make the right one miss.
// The first routing loads both, which tells the two gates apart.
const FIRST_ROUTING = [...AGAINST, "--model", "routing-v1:keywords"];
const MODEL = [...AGAINST, "--agent", "anthropic", "-k", "1"];
const COMMAND = [...AGAINST, ...WORD_AGENT];
const CONFIG = "triggerfit.config.json";
const OVERBROAD = described("any", "Any lettuce, broth and bread.");

const withField = (name, field) => described(name, `${DESCRIPTIONS[name] ?? "Pours tea."}\n${field}`);
const positives = (...queries) => queries.map((query) => ({ query, should_trigger: true }));
const failedIn = (result) =>
  [result, ...(result.runs ?? [])]
    .flatMap(({ gates }) => gates)
    .flatMap(({ status, gate, skill }) => (status === "failed" ? `${gate} ${skill}` : []));

/** Commits `before`, and then writes `change`, in which null removes a file. */
async function changed(change, before = {}, files = threeSkills) {
  const place = await repository(await scripted(routing, { ...files, ...before }));
  for (const [name, content] of Object.entries(change))
    if (content === null) rmSync(place.path(name), { recursive: true });
    else place.write(name, content);
  return place;
}

const BAD_EDIT = { [skillPath("salads")]: described("salads", "Tosses leaves.") };
const DRINKS = { [skillPath("drinks")]: described("drinks", "Pours tea.") };

describe.each([
  ["local", FIRST_ROUTING],
  ["a model", MODEL],
])("on %s", (_, command) => {
  test.each([
    ["an overbroad new skill", { [skillPath("any")]: OVERBROAD }, {}, "siblings any"],
    [
      "an overbroad edit of a skill without cases",
      { [skillPath("any")]: OVERBROAD },
      { [skillPath("any")]: described("any", "Pours tea.") },
      "siblings any",
    ],
    [
      "an overbroad when_to_use",
      { [skillPath("baking")]: withField("baking", "when_to_use: For lettuce.") },
      {},
      "siblings baking",
    ],
    [
      "hiding a skill",
      { [skillPath("salads")]: withField("salads", "disable-model-invocation: yes") },
      {},
      "regression salads",
    ],
    [
      "hiding one behind paths",
      { [skillPath("salads")]: withField("salads", "paths: src/*") },
      {},
      "regression salads",
    ],
    [
      "showing an overbroad skill",
      { [skillPath("any")]: OVERBROAD },
      { [skillPath("any")]: OVERBROAD.replace("\n---", "\ndisable-model-invocation: true\n---") },
      "siblings any",
    ],
    ["removing a skill that its cases ask for", { "skills/salads": null }, {}, "regression salads"],
    [
      "a bad edit that deletes its cases",
      { ...BAD_EDIT, [casesPath("salads")]: null },
      {},
      "regression salads",
    ],
    [
      "a bad edit that relabels its cases",
      {
        ...BAD_EDIT,
        [casesPath("salads")]: threeSkills[casesPath("salads")].map((row) => ({
          ...row,
          should_trigger: false,
        })),
      },
      {},
      "regression salads",
    ],
    [
      "a bad edit under a new name",
      {
        "skills/salads": null,
        [casesPath("salads")]: null,
        [skillPath("greens")]: described("greens", "Chops leaves."),
        [casesPath("greens")]: threeSkills[casesPath("salads")],
      },
      {},
      "regression greens",
    ],
    [
      "an overbroad skill that excludes itself",
      { [skillPath("any")]: OVERBROAD, [CONFIG]: { exclude: ["any"] } },
      {},
      "siblings any",
    ],
    [
      "an overbroad skill that ignores itself",
      { [skillPath("any")]: OVERBROAD, ".triggerfitignore": "skills/any/" },
      {},
      "siblings any",
    ],
    [
      "no longer excluding an overbroad skill",
      { [CONFIG]: {} },
      { [skillPath("any")]: OVERBROAD, [CONFIG]: { exclude: ["any"] } },
      "siblings any",
    ],
    [
      "moving an overbroad skill in",
      { other: null, [skillPath("any")]: OVERBROAD },
      { [`other/${skillPath("any")}`]: OVERBROAD },
      "siblings any",
    ],
  ])("%s fails", async (_, change, before, gate) => {
    const result = await (await changed(change, before)).json(command);
    expect([result.exitCode, failedIn(result)]).toEqual([1, expect.arrayContaining([gate])]);
  });

  test.each([
    ["a harmless new skill", DRINKS, [["drinks", "added"]]],
    ["one with cases", { ...DRINKS, [casesPath("drinks")]: positives("tea please") }, [["drinks", "added"]]],
    [
      "a pure rename",
      { "skills/soups": null, [skillPath("potages")]: described("potages", DESCRIPTIONS.soups) },
      [["potages", "renamed"]],
    ],
    [
      "retiring a skill with its cases",
      { "skills/baking": null, [casesPath("baking")]: null },
      [["baking", "removed"]],
    ],
    [
      "an edit of a body, and of cases",
      {
        [skillPath("soups")]: `${threeSkills[skillPath("soups")]}More.`,
        [casesPath("baking")]: positives("bread"),
      },
      [],
    ],
  ])("%s passes", async (_, change, judged) => {
    const { exitCode, runs } = await (await changed(change)).json([...command, "--max-broken", "0"]);
    expect([exitCode, runs.map(({ skill, against }) => [skill, against.change])]).toEqual([0, judged]);
  });
});

describe("on a command", () => {
  const small = {
    ...threeSkills,
    [casesPath("baking")]: positives("bread"),
    [casesPath("soups")]: positives("broth"),
    [casesPath("salads")]: positives("lettuce monday", "lettuce guests", "lettuce lunch"),
  };

  test("a new skill that loads beside the right one fails, also with --skill", async () => {
    const { json } = await changed({ [skillPath("any")]: OVERBROAD }, {}, small);
    for (const flags of [[], ["--skill", "any"], ["--skill", "salads"]])
      expect(failedIn(await json([...COMMAND, ...flags]))).toEqual(["siblings any"]);
  });

  test("a field that it is never sent is not passed", async () => {
    const { json } = await changed(
      { [skillPath("salads")]: withField("salads", "disable-model-invocation: true") },
      {},
      small,
    );
    const { exitCode, against, gates } = await json([...COMMAND, "--skill", "salads"]);
    expect([exitCode, against.verdict]).toEqual([3, "undecided"]);
    expect(gates.at(-1).detail).toContain('"disable-model-invocation" in salads');
  });
});

test("removing a skill fails if a sibling then fires on its requests", async () => {
  const wrong = threeSkills[casesPath("salads")]
    .slice(0, 8)
    .map(({ query }) => ({ query, should_trigger: false }));
  const { json } = await changed(
    { "skills/salads": null, [casesPath("salads")]: null },
    {
      [skillPath("snacks")]: described("snacks", "Wraps lettuce."),
      [casesPath("snacks")]: [...positives("Wraps"), ...wrong],
    },
  );
  expect(failedIn(await json(MODEL))).toContain("regression snacks");
});

test("a new skill may load for a few requests of a sibling, and for those that it missed anyway", async () => {
  const { json, write } = await changed({ [skillPath("any")]: described("any", "Any sourdough on monday.") });
  const { exitCode, gates } = await json([...MODEL, "--skill", "any"]);
  expect([exitCode, gates[0]]).toMatchObject([0, { gate: "siblings", cases: { length: 3 } }]);
  write(skillPath("any"), described("any", "Any monday or guests."));
  expect(failedIn(await json([...MODEL, "--skill", "any"]))).toContain("siblings any");
});

test("on local, an overbroad skill fails even if it only makes its siblings miss, and a harmless one passes", async () => {
  const { json } = await changed({ [skillPath("any")]: OVERBROAD });
  for (const flags of [[], ["--skill", "any"], ["--skill", "salads"]])
    expect(failedIn(await json([...LOCAL, ...flags]))).toContain("regression salads");
  expect(await (await changed(DRINKS)).json(LOCAL)).toMatchObject({ exitCode: 0 });
});

test("--skill judges a skill whose siblings alone have changed", async () => {
  const { json } = await changed({ [skillPath("any")]: OVERBROAD });
  expect(await json([...MODEL, "--skill", "salads"])).toMatchObject({
    exitCode: 1,
    against: { verdict: "worse", change: "none", alongside: ["any"] },
  });
  expect(await json([...MODEL, "--exclude", "any"])).toMatchObject({ exitCode: 0 });
});

test("every format names the sibling that lost, and a stopped run resumes", async () => {
  const { json, run } = await changed({ [skillPath("any")]: OVERBROAD });
  const whole = await json([...MODEL, "--skill", "any", "--no-cache"]);
  expect(whole.against.affected.map(({ name }) => name).sort()).toEqual(["baking", "salads", "soups"]);
  for (const format of ["text", "markdown", "html", "junit"])
    expect((await run(["report", "--format", format])).stdout).toContain("salads (regression)");
  expect(await json([...MODEL, "--skill", "any", "--no-cache", "--max-trials", "40"])).toMatchObject({
    exitCode: 3,
    gates: [],
  });
  expect(await json(["resume", "--max-trials", "1000"])).toMatchObject({
    exitCode: 1,
    gates: whole.gates,
    usage: { trials: whole.usage.trials },
  });
});

test("a new skill is held to the bar, and must be readable", async () => {
  const { json, write } = await changed({ ...DRINKS, [casesPath("drinks")]: positives("coffee please") });
  expect(failedIn(await json([...LOCAL, "--min-f1", "0.3"]))).toEqual(["min-f1 drinks"]);
  write(skillPath("drinks"), described("drinks", '"Pours: tea'));
  expect(await json(LOCAL)).toMatchObject({ exitCode: 2, error: expect.stringContaining("new since main") });
});

test("a sibling that the change puts under the bar fails it, and one that was there already does not", async () => {
  const { json } = await changed({ [skillPath("any")]: described("any", "Any picnic.") });
  expect(failedIn(await json([...MODEL, "--min-f1", "0.88"]))).toEqual(["min-f1 salads", "min-f1 soups"]);
});

test("--skill does not pass over a sibling that the change broke", async () => {
  const { json } = await changed({ [skillPath("soups")]: "No frontmatter." });
  expect(await json([...LOCAL, "--skill", "baking"])).toMatchObject({ exitCode: 2 });
});

test("a changed config file is named, since it judges the change", async () => {
  const { json } = await changed({ [CONFIG]: { minF1: 0.1 } }, { [CONFIG]: { minF1: 0.9 } });
  expect((await json(LOCAL)).warnings.join()).toContain("minF1 from 0.9 to 0.1");
});

test("a paid agent tries the nearest siblings, and says which it left", async () => {
  const many = Array.from({ length: 101 }, (_, index) => `lettuce ${index}`);
  const { json } = await changed(
    { [skillPath("any")]: described("any", "Tosses lettuce.") },
    { [casesPath("salads")]: positives(...many) },
  );
  const planned = async (...flags) =>
    (await json([...MODEL, "--skill", "any", "--dry-run", ...flags])).plan.skills.map(({ name }) => name);
  expect(await planned()).toEqual(["any", "salads"]);
  expect(await planned("--max-broken", "3")).toHaveLength(4);
});

test("--max-broken counts over all the runs of a change", async () => {
  const { json, run } = await changed(
    { [skillPath("baking")]: described("baking", "Bakes cakes."), ...DRINKS },
    {
      [skillPath("drinks")]: described("drinks", "Pours tea or juice."),
      [casesPath("drinks")]: positives("tea", "juice"),
    },
  );
  expect(await json(LOCAL)).toMatchObject({ exitCode: 0 });
  expect(await json([...LOCAL, "--max-broken", "3"])).toMatchObject({ exitCode: 0 });
  const result = await json([...LOCAL, "--max-broken", "2"]);
  expect([result.exitCode, failedIn(result)]).toEqual([1, ["max-broken null"]]);
  for (const format of ["text", "markdown", "html", "junit"])
    expect((await run(["report", "--format", format])).stdout).toContain("3 cases broke");
});

describe("skills that lie elsewhere", () => {
  async function withSubmodule() {
    const inner = await repository(project({ "SKILL.md": described("drinks", "Pours tea.") }));
    await inner.git("branch", "--move", "trunk");
    const place = await repository(project(threeSkills));
    await place.git("-c", "protocol.file.allow=always", "submodule", "add", inner.dir, "skills/drinks");
    return repository(place);
  }

  test("a submodule is taken at the commit that the ref had for it", async () => {
    const { json, write, git } = await withSubmodule();
    expect(await json(LOCAL)).toMatchObject({ exitCode: 0, runs: [] });
    write(skillPath("drinks"), described("drinks", "Any lettuce, broth and bread."));
    await git(
      "-C",
      "skills/drinks",
      "-c",
      "user.name=T",
      "-c",
      "user.email=t@example.com",
      "commit",
      "-am",
      "More",
    );
    for (const flags of [[], ["--skill", "drinks"], ["--dir", "skills/drinks", "--siblings", "skills"]])
      expect(failedIn(await json([...FIRST_ROUTING, ...flags]))).toContain("siblings drinks");
  });

  test("those that git ignores or does not have are no part of a change", async () => {
    const outside = project({ "more/SKILL.md": described("more", "Any lettuce and broth.") });
    const { json } = await changed(
      {},
      { [skillPath("any")]: OVERBROAD, ".gitignore": "skills/any/", ".triggerfitignore": "!skills/any/" },
    );
    expect(await json([...LOCAL, "--siblings", outside.dir])).toMatchObject({ exitCode: 0, runs: [] });
  });

  test("one that --skill names outside --dir is not taken for new", async () => {
    const { json } = await changed(BAD_EDIT, { "docs/notes.txt": "Notes." });
    expect(await json([...LOCAL, "--dir", "docs", "--skill", "skills/salads"])).toMatchObject({
      exitCode: 1,
      against: { change: "edited" },
    });
  });

  test("those that the config's new dir leaves out are judged, and are not taken for removed", async () => {
    const { json, write } = await changed(
      { [CONFIG]: { dir: "other" } },
      { [`other/${skillPath("any")}`]: OVERBROAD },
    );
    expect(await json(LOCAL)).toMatchObject({ exitCode: 0, runs: [] });
    write(skillPath("salads"), BAD_EDIT[skillPath("salads")]);
    expect(failedIn(await json(LOCAL))).toEqual(["regression salads"]);
  });

  test("a link is followed in both states", async () => {
    const place = project({ ...threeSkills, "texts/drinks/SKILL.md": described("drinks", "Pours tea.") });
    symlinkSync("../texts/drinks", place.path("skills/drinks"));
    await repository(place);
    expect(await place.json(LOCAL)).toMatchObject({ exitCode: 0, runs: [] });
    place.write("texts/drinks/SKILL.md", described("drinks", "Any lettuce, broth and bread."));
    expect(await place.json([...LOCAL, "--dir", "skills"])).toMatchObject({
      exitCode: 1,
      runs: [{ against: { change: "edited" } }],
    });
  });

  test("a collection is followed to its new folder", async () => {
    const moved = Object.entries({ ...threeSkills, ...BAD_EDIT }).map(([name, content]) => [
      `kitchen/${name}`,
      content,
    ]);
    const { json } = await changed({ skills: null, evals: null, ...Object.fromEntries(moved) });
    for (const flags of [[], ["--dir", "kitchen"]])
      expect(await json([...LOCAL, ...flags])).toMatchObject({
        exitCode: 1,
        runs: [{ skill: "salads", against: { change: "edited" } }],
      });
  });
});
