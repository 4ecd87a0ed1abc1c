import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PAGES, textOf } from "../support/pages.js";
import { ROOT } from "../support/project.js";

test("every link leads to a file, and to a heading of it", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      if (!existsSync(join(ROOT, target))) return `${page}: ${link}`;
      const anchors =
        anchor && [...textOf(target).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slug(heading));
      return anchors && !anchors.includes(anchor) ? `${page}: ${link}` : [];
    }),
  );
  expect(broken).toEqual([]);
});
