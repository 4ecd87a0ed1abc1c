import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./project.js";

export const PAGES = [
  "README.md",
  "suites/README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
export const textOf = (page) => readFileSync(join(ROOT, page), "utf8");
