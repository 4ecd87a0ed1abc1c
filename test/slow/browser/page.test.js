import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { evaluate, renderReport } from "#src/index.js";
import { model, OPTIMIZE, scripted } from "../../support/anthropic.js";
import { project, ROOT } from "../../support/project.js";
import { casesPath, threeSkills } from "../../support/three-skills.js";
import { GOOD, KEYWORDS, SKILL, twoSkills, VAGUE, WORD_AGENT } from "../../support/two-skills.js";
import { useBrowser } from "./browser.js";

const opened = useBrowser();
const PHONE = { viewport: { width: 360, height: 700 } };
const SCREENS = [
  ["a desktop", {}],
  ["a phone", PHONE],
];
const SEARCH = ["optimize", "--skill", "baking", "--candidates", "good.json"];

async function openRun(skip, files, args, options) {
  const place = project(files);
  await place.run(args);
  return { place, ...(await opened(skip, place, await htmlOf(place), options)) };
}

const htmlOf = async ({ run }, ...names) => (await run(["report", ...names, "--format", "html"])).stdout;
const openCollection = (skip, options) => openRun(skip, threeSkills, ["eval", ...WORD_AGENT], options);
const shownRequests = (page) => page.locator(".query:visible").allTextContents();
const statusOf = (page) => page.getByRole("status").textContent();
const fieldsOf = (page) => page.locator("form").evaluate((form) => Object.fromEntries(new FormData(form)));

async function tabTo(page, selector, key = "Tab") {
  for (let presses = 0; presses < 40; presses++) {
    if ((await page.locator(`${selector}:focus`).count()) > 0) return;
    await page.keyboard.press(key);
  }
  throw new Error(`${key} does not reach ${selector}.`);
}

/** Reads the real clipboard as a user would, so that the page under test is granted nothing. */
async function paste(page) {
  const other = await page.context().browser().newPage();
  await other.setContent("<textarea autofocus></textarea>");
  await other.locator("textarea").press("ControlOrMeta+V");
  const text = await other.locator("textarea").inputValue();
  await other.close();
  return text;
}

/** Whether the middle of the element is on the screen, with nothing over it. */
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

describe("the page of a search", () => {
  test("leads with the verdict, has every part, and folds the rounds", async ({ skip }) => {
    const place = await scripted(model());
    await place.run(OPTIMIZE);
    const { page, trouble } = await opened(skip, place, await htmlOf(place));
    expect(await page.locator("h1, h2").allTextContents()).toEqual([
      "Improved",
      "Description",
      "Scores",
      "Who took whose requests",
      "Cases",
      "Rounds",
      "Cost",
    ]);
    expect(await page.locator("header").textContent()).toMatch(/anthropic \(claude-/);
    expect(await page.locator(".text:visible").allTextContents()).toEqual([
      VAGUE,
      GOOD,
      expect.stringMatching(/^npx triggerfit apply \S+$/),
    ]);
    expect(await page.locator("svg circle.kept").count()).toBe(2);
    expect(await page.locator("main").textContent()).toMatch(
      /0\.51–1\.00.*2 of 2 trials: baking.*diagnosis\. d.*approach: a\..*Cost\$0\./s,
    );
    for (const summary of ["section > details > summary", ".round > summary"]) {
      await tabTo(page, summary);
      await page.keyboard.press("Enter");
    }
    expect(await page.locator(".candidate .text:visible").allTextContents()).toContain(GOOD);
    expect(trouble).toEqual([]);
  });

  test("shows the preview note and the held-out result on a phone's first screen", async ({ skip }) => {
    const { page } = await openRun(skip, twoSkills, [...SEARCH, ...KEYWORDS], PHONE);
    const header = page.locator("header");
    expect(await header.innerText()).toMatch(
      /^Improved$.*This is a preview.*Old\s+New.*Precision.*Recall.*fixed/ms,
    );
    const { y, height } = await header.boundingBox();
    expect(y + height).toBeLessThan(PHONE.viewport.height);
  });

  test.for(SCREENS)(
    "on %s, Copy gives the new description alone, and a command that works",
    async ([, screen], { skip }) => {
      const description = `${GOOD} It's "rye" & spelt, 50% *whole* @home #1.`;
      const files = { ...twoSkills, "good.json": [description] };
      const { page, place, trouble } = await openRun(skip, files, [...SEARCH, ...WORD_AGENT], screen);
      await tabTo(page, ".copy");
      await page.keyboard.press("Enter");
      await page.getByText("Copied", { exact: true }).waitFor();
      expect(await paste(page)).toBe(description);

      await page.keyboard.press("Tab");
      await page.keyboard.press("Space");
      await page.locator(".block:has(.command)").getByText("Copied").waitFor();
      expect((await place.shell((await paste(page)).replace(/^npx /, ""))).exitCode).toBe(0);
      expect(place.read(SKILL)).toContain("needs a recipe");
      expect(trouble).toEqual([]);
    },
  );

  test("Copy works where the browser refuses its clipboard, and says so if nothing works", async ({
    skip,
  }) => {
    const { page } = await openRun(skip, twoSkills, [...SEARCH, ...WORD_AGENT]);
    await page.evaluate(() => {
      navigator.clipboard.writeText = () => Promise.reject(new Error("denied"));
    });
    const copy = page.locator(".copy").first();
    await copy.click();
    await page.getByText("Copied", { exact: true }).waitFor();
    expect(await paste(page)).toBe(GOOD);

    await page.evaluate(() => {
      document.execCommand = () => false;
    });
    await copy.click();
    await page.getByText("Not copied").waitFor();
    expect(await page.evaluate(() => String(getSelection()))).toBe(GOOD);
  });

  test("says which description and which cases each count is of", async ({ skip }) => {
    const { page, place } = await openRun(skip, twoSkills, [...SEARCH, ...WORD_AGENT]);
    const { heldOutGain, heldOutSplit, original } = await place.json(["report"]);
    const fixed = page.locator("option[value=fixed]");
    expect(await page.locator("section:has-text('Who took')").textContent()).toContain("the new description");
    expect(await fixed.textContent()).toBe("fixed (8 of 20)");
    await page.selectOption("[name=group]", heldOutSplit === "test" ? "held-out" : heldOutSplit);
    expect(await fixed.textContent()).toBe(`fixed (${heldOutGain.fixed} of ${original.cases.length})`);
    expect(await page.locator("header").textContent()).toContain(
      `Of these ${original.cases.length} cases, it fixed ${heldOutGain.fixed} and`,
    );
  });
});

describe("the cases", () => {
  test.for(SCREENS)(
    "are filtered by keyboard on %s, and a search keeps the chosen pair",
    async ([, screen], { skip }) => {
      const { page, trouble } = await openCollection(skip, screen);
      expect(await shownRequests(page)).toHaveLength(25);
      await tabTo(page, "[data-skill=baking]");
      await page.keyboard.press("Enter");
      expect(await statusOf(page)).toBe("20 matching, of 60 cases");

      await tabTo(page, ".pairs button", "Shift+Tab");
      await page.keyboard.press("Enter");
      expect(new Set(await shownRequests(page))).toEqual(new Set(["stew monday", "stew guests"]));
      expect(await statusOf(page)).toBe(
        "4 matching, of 60 cases. They hold 2 requests, since skills can share one.",
      );
      await tabTo(page, "input", "Shift+Tab");
      await page.keyboard.type("MONDAY");
      expect(await shownRequests(page)).toEqual(["stew monday", "stew monday"]);
      expect(await page.locator("[name=pair] option:checked").textContent()).toBe("salads → soups");

      await tabTo(page, "[type=reset]");
      await page.keyboard.press("Space");
      await tabTo(page, ".more");
      await page.keyboard.press("Enter");
      expect(await shownRequests(page)).toHaveLength(60);
      await tabTo(page, "[name=kind]", "Shift+Tab");
      await page.keyboard.type("miss");
      expect(await statusOf(page)).toBe("8 matching, of 60 cases");
      expect(trouble).toEqual([]);
    },
  );

  test("are filtered as the fields say after Back, Forward and a reload", async ({ skip }) => {
    const { page, place } = await openCollection(skip);
    await page.locator(".pairs button").click();
    await page.selectOption("[name=skill]", "soups");
    await page.selectOption("[name=kind]", "false trigger");
    await page.fill("[name=text]", "guests");
    const fields = await fieldsOf(page);
    expect(fields).toEqual({
      text: "guests",
      skill: "soups",
      pair: '["salads","soups"]',
      kind: "false trigger",
    });

    place.write("other.html", "<p>Another page");
    const leaveAndReturn = async () => {
      await page.goto(pathToFileURL(place.path("other.html")).href);
      await page.goBack();
    };
    for (const move of [
      leaveAndReturn,
      () => page.reload(),
      () => page.getByRole("link", { name: "Scores" }).click(),
      () => page.goBack(),
      () => page.goForward(),
      () => page.reload(),
    ]) {
      await move();
      expect([await fieldsOf(page), await shownRequests(page)]).toEqual([fields, ["stew guests"]]);
    }
    await page.locator("[type=reset]").click();
    await leaveAndReturn();
    expect([Object.values(await fieldsOf(page)).join(""), await statusOf(page)]).toEqual([
      "",
      "The first 25 of 60 cases",
    ]);
  });

  test("are counted as the verdict counts them, also where only a sibling erred", async ({ skip }) => {
    const { page } = await openRun(
      skip,
      {
        ...threeSkills,
        [casesPath("soups")]: [
          ...threeSkills[casesPath("soups")],
          { query: "sourdough starter", should_trigger: false, expected_skill: "baking" },
        ],
      },
      ["eval", ...WORD_AGENT],
    );
    expect(await page.locator(".meaning").textContent()).toMatch(/61 cases, 48 were correct, with 9 misses/);
    expect(await page.locator("[name=kind] option").allTextContents()).toEqual(
      expect.arrayContaining(["correct (48 of 61)", "miss (9 of 61)"]),
    );
    expect(await page.locator("tr:has-text('sourdough starter')").textContent()).toContain("the sibling's");
  });

  test("are all printed, and all shown without scripts", async ({ skip }) => {
    const { page, place } = await openCollection(skip);
    await page.fill("[name=text]", "stew");
    await page.emulateMedia({ media: "print" });
    expect(await shownRequests(page)).toHaveLength(60);
    expect(await page.locator("form:visible, .count:visible, .more:visible").count()).toBe(0);
    const plain = await opened(skip, place, await htmlOf(place), { javaScriptEnabled: false });
    expect(await shownRequests(plain.page)).toHaveLength(60);
  });
});

describe("a large heat map", () => {
  const NAMES = Array.from(
    { length: 40 },
    (_, index) => `tool-foundation-sprint-differentiation-${index}-of-many`,
  );
  const next = (name) => NAMES[(NAMES.indexOf(name) + 1) % NAMES.length];

  /** Each skill's request goes to the next skill. */
  async function openHeatMap(skip, options) {
    const result = await evaluate({
      skill: { name: "target", description: "d" },
      siblings: NAMES.map((name) => ({ name, description: "d" })),
      cases: NAMES.map((name) => ({ query: name, shouldTrigger: false, expectedSkill: name })),
      agent: ({ query }) => [next(query)],
      runs: 1,
    });
    return opened(skip, project(), renderReport(result, "html"), options);
  }

  test.for(SCREENS)(
    "works by keyboard on %s, with its headings in sight and whole",
    async ([, screen], { skip }) => {
      const { page, trouble } = await openHeatMap(skip, screen);
      const focused = page.locator(".heat button:focus");
      const reached = new Set();
      await tabTo(page, ".heat button");
      for (const key of [
        ...Array(39).fill("ArrowDown"),
        ...Array(39).fill("ArrowLeft"),
        "End",
        "ArrowUp",
        "ArrowRight",
      ]) {
        await page.keyboard.press(key);
        reached.add(await focused.getAttribute("data-route"));
        expect(await isInSight(focused)).toBe(true);
      }
      expect(reached.size).toBe(40);
      const [owner, taker] = JSON.parse(await focused.getAttribute("data-route"));
      for (const [scope, name] of [
        ["row", owner],
        ["col", taker],
      ]) {
        const heading = page.locator(`.heat [scope=${scope}]`).getByText(name, { exact: true });
        expect(await isInSight(heading)).toBe(true);
        expect(
          await heading.evaluate(
            (one) => one.scrollWidth <= one.clientWidth + 1 && one.scrollHeight <= one.clientHeight + 1,
          ),
        ).toBe(true);
      }

      await page.keyboard.press("Enter");
      expect(await shownRequests(page)).toEqual([owner]);
      await tabTo(page, ".heat button", "Shift+Tab");
      await page.keyboard.press("Tab");
      expect(await page.locator("input:focus").count()).toBe(1);
      expect(trouble).toEqual([]);
    },
  );

  test("fits the paper", async ({ skip }) => {
    const { page } = await openHeatMap(skip, { viewport: { width: 718, height: 1000 } });
    await page.emulateMedia({ media: "print" });
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(718);
    expect(await page.locator(".scroll").evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
  });
});

test("a run of every kind fits a phone, in light and dark, with every part unfolded", async ({ skip }) => {
  const place = project({
    ...threeSkills,
    [casesPath("soups")]: [{ query: "x".repeat(300), should_trigger: true }],
    "many.json": Array.from({ length: 8 }, (_, index) => `Bakes bread, way ${index}.`),
  });
  cpSync(join(ROOT, "test/formats/v1/runs"), place.path("saved"), { recursive: true });
  const names = [
    (await place.json(["eval", ...KEYWORDS, "--min-f1", "0.5"])).id,
    (await place.json(["compare", "--skill", "baking", "--candidates", "many.json", ...KEYWORDS])).id,
    ...["against", "optimize", "optimize-all", "contract", "behavior", "calls"].map(
      (name) => `saved/${name}`,
    ),
  ];
  const html = await htmlOf(place, ...names);
  const backgrounds = [];
  for (const colorScheme of ["light", "dark"]) {
    const { page, trouble } = await opened(skip, place, html, { ...PHONE, colorScheme });
    expect(await page.locator("article").count()).toBe(names.length);
    await page.locator("details").evaluateAll((all) => all.map((one) => one.toggleAttribute("open", true)));
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    backgrounds.push(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
    expect(trouble).toEqual([]);
  }
  expect(backgrounds).toEqual(["rgb(244, 245, 247)", "rgb(15, 18, 24)"]);
});
