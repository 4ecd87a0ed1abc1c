import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { required } from "../../support/tools.js";

/** Gives a function that opens text as a file. Its `trouble` gathers every request, error and dialog. */
export function useBrowser() {
  let browser;
  afterAll(async () => (await browser)?.close());
  return async (skip, place, text, options = {}) => {
    browser ??= chromium.launch({
      executablePath: required(skip, "chromium", "chromium-browser", "google-chrome"),
    });
    const page = await (await browser).newPage(options);
    onTestFinished(() => page.close());
    const url = pathToFileURL(place.path("page.html")).href;
    const trouble = [];
    page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
    for (const event of ["pageerror", "console", "dialog"])
      page.on(event, (what) => trouble.push(`${event}: ${what.text?.() ?? what}`));
    place.write("page.html", text);
    await page.goto(url);
    return { page, trouble };
  };
}
