import { pathToFileURL } from "node:url";
import { marked } from "marked";
import { chromium } from "playwright-core";
import { afterAll, describe, expect, test } from "vitest";
import { model, OPTIMIZE, scripted } from "../../support/anthropic.js";
import { project, repository } from "../../support/project.js";
import { casesPath, described, skillPath, threeSkills } from "../../support/three-skills.js";
import { required } from "../../support/tools.js";
import { GOOD, KEYWORDS } from "../../support/two-skills.js";

let browser;
afterAll(async () => (await browser)?.close());

/** Opens text as a file. `trouble` gathers every request, error and dialog. */
async function opened(skip, place, text, options = {}) {
  browser ??= chromium.launch({
    executablePath: required(skip, "chromium", "chromium-browser", "google-chrome"),
  });
  const page = await (await browser).newPage(options);
  const url = pathToFileURL(place.path("page.html")).href;
  const trouble = [];
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  for (const event of ["pageerror", "console", "dialog"])
    page.on(event, (what) => trouble.push(`${event}: ${what.text?.() ?? what}`));
  place.write("page.html", text);
  await page.goto(url);
  return { page, trouble };
}

const report = async ({ run }, format) => (await run(["report", "--format", format])).stdout;

describe("the HTML report", () => {
  test("of a search leads with the verdict, and has every part", async ({ skip }) => {
    const place = await scripted(model());
    await place.run(OPTIMIZE);
    const { page, trouble } = await opened(skip, place, await report(place, "html"));
    expect(await page.locator("h1, h2").allTextContents()).toEqual([
      "Improved",
      "Description",
      "Scores",
      "Rounds",
      "Who took whose requests",
      "Cases",
      "Cost",
    ]);
    expect(await page.locator("header").textContent()).toMatch(/anthropic \(claude-/);
    expect(await page.locator("del").allTextContents()).toEqual(["Helps with bread."]);
    expect(await page.locator("ins").allTextContents()).toEqual([GOOD]);
    expect(await page.locator("svg circle.kept").count()).toBe(2);
    expect(await page.locator("main").textContent()).toMatch(
      /0\.51–1\.00.*diagnosis\. d.*approach: a\..*2 of 2 trials: baking.*Cost\$0\./s,
    );
    expect(trouble).toEqual([]);
  });

  test("of a collection is filtered by keyboard", async ({ skip }) => {
    const place = project(threeSkills);
    await place.run(["eval", ...KEYWORDS]);
    const { page, trouble } = await opened(skip, place, await report(place, "html"));
    const shown = () => page.locator(".query:visible").allTextContents();
    const tabTo = async (selector) => {
      for (
        let presses = 0;
        presses < 40 && (await page.locator(`${selector}:focus`).count()) === 0;
        presses++
      )
        await page.keyboard.press("Tab");
    };
    expect(await shown()).toHaveLength(25);
    await tabTo("button[data-route]");
    await page.keyboard.press("Enter");
    expect(new Set(await shown())).toEqual(new Set(["stew monday", "stew guests"]));
    await tabTo("input");
    await page.keyboard.type("SOURDOUGH win");
    expect(await shown()).toEqual(["sourdough winter"]);
    await tabTo("[type=reset]");
    await page.keyboard.press("Space");
    await tabTo(".more");
    await page.keyboard.press("Enter");
    expect(await shown()).toHaveLength(60);
    await page.selectOption("[name=kind]", "miss");
    expect(await page.getByRole("status").textContent()).toBe("8 matching, of 60 cases");
    expect(trouble).toEqual([]);
  });

  test("fits a phone, in light and dark, and shows every case without scripts", async ({ skip }) => {
    const place = project({
      ...threeSkills,
      [casesPath("soups")]: [{ query: "x".repeat(300), should_trigger: true }],
    });
    await place.run(["eval", ...KEYWORDS, "--min-f1", "0.5"]);
    const html = await report(place, "html");
    const backgrounds = [];
    for (const colorScheme of ["light", "dark"]) {
      const { page } = await opened(skip, place, html, {
        viewport: { width: 360, height: 700 },
        colorScheme,
      });
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
      backgrounds.push(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
    }
    expect(backgrounds).toEqual(["rgb(244, 245, 247)", "rgb(15, 18, 24)"]);
    const { page } = await opened(skip, place, html, { javaScriptEnabled: false });
    expect(await page.locator(".query:visible").count()).toBe(41);
  });
});

test("markup in a name, a description or a query stays text in every format", async ({ skip }) => {
  const MARKUP = `</script></td><img src=x onerror=alert(1)>"'&amp; ]]> | **b** [l](x) \`c\` <!-- https://x.example`;
  const [name, query] = [`n"><u id=x>|_i_`, `${MARKUP} \u001b[31m\u0000\n# end`];
  const place = project({
    ...threeSkills,
    [skillPath("baking")]: described(JSON.stringify(name), "Bakes bread."),
    [casesPath("baking")]: [{ query, should_trigger: true }],
  });
  await repository(place);
  place.write(
    skillPath("baking"),
    described(JSON.stringify(name), JSON.stringify(`Bakes ${MARKUP.slice(0, 40)} \u001b[2J`)),
  );
  const printed = [];
  for (const command of [
    ["eval", "--min-f1", "1"],
    ["compare", "--against", "main"],
  ])
    printed.push((await place.run([...command, ...KEYWORDS])).stdout);
  const ids = printed.map((text) => /^Run: (.*)$/m.exec(text)[1]);
  const as = async (format) => (await place.run(["report", ...ids, "--format", format])).stdout;
  for (const text of [...printed, await as("text")]) expect(text.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);

  for (const html of [
    await as("html"),
    `<meta charset="utf-8"><body>${marked.parse(await as("markdown"))}`,
  ]) {
    const { page, trouble } = await opened(skip, place, html);
    const text = await page.locator("body").textContent();
    for (const piece of [name, MARKUP, MARKUP.slice(0, 40)]) expect(text).toContain(piece);
    expect(await page.locator("img, #x, em, code, a:not([href^='#'])").count()).toBe(0);
    expect(trouble).toEqual([]);
  }

  const { page } = await opened(skip, place, "");
  const junit = await page.evaluate(
    (xml) => {
      const root = new DOMParser().parseFromString(xml, "application/xml");
      const all = (selector, attribute) =>
        [...root.querySelectorAll(selector)].map((node) => node.getAttribute(attribute));
      return {
        faults: all("parsererror").length,
        declared: [...all("testsuites", "tests"), ...all("testsuites", "failures")].map(Number),
        found: [all("testcase").length, all("failure").length],
        names: all("testcase", "name").join(),
        models: [...new Set(all("property[name=model]", "value"))],
      };
    },
    await as("junit"),
  );
  expect(junit).toEqual({
    faults: 0,
    declared: junit.found,
    found: junit.declared,
    names: expect.stringContaining(MARKUP),
    models: ["keywords"],
  });
});
