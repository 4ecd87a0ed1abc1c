import { readdirSync } from "node:fs";
import { marked } from "marked";
import { expect, test } from "vitest";
import { project, repository } from "../../support/project.js";
import { casesPath, described, skillPath, threeSkills } from "../../support/three-skills.js";
import { KEYWORDS } from "../../support/two-skills.js";
import { useBrowser } from "./browser.js";

const opened = useBrowser();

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
  const ids = readdirSync(place.path("runs")).filter((name) => !name.startsWith("."));
  expect(ids.length).toBeGreaterThanOrEqual(2);
  const as = async (format) => (await place.run(["report", ...ids, "--format", format])).stdout;
  for (const text of [...printed, await as("text")]) expect(text.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);

  for (const html of [
    await as("html"),
    `<meta charset="utf-8"><body>${marked.parse(await as("markdown"))}`,
  ]) {
    const { page, trouble } = await opened(skip, place, html);
    const text = await page.locator("body").textContent();
    for (const piece of [name, MARKUP, MARKUP.slice(0, 40)]) expect(text).toContain(piece);
    expect(await page.locator("img, #x, em, :not(blockquote > p) > code, a:not([href^='#'])").count()).toBe(
      0,
    );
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
