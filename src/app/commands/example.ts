import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { ExampleFields } from "../../core/schema/command-documents.js";
import { isFile, portablePath } from "../../files/fs/paths.js";
import { readUtf8, withFileErrors } from "../../files/fs/text-file.js";
import { writeText } from "../../files/fs/write.js";

const SUITES = join(dirname(createRequire(import.meta.url).resolve("triggerfit/package.json")), "suites");

export function copySuite(suite: string, to: string): ExampleFields {
  const [from, dir] = [join(SUITES, suite), resolve(to)];
  if (existsSync(dir) && withFileErrors("write", dir, () => readdirSync(dir)).length > 0)
    throw new InputError(`${to} is not empty, so nothing was copied. Name another folder with --to.`);
  const files = readdirSync(from, { recursive: true, encoding: "utf8" }).filter((file) =>
    isFile(join(from, file)),
  );
  for (const file of files) writeText(join(dir, file), readUtf8(join(from, file)));
  return { suite, path: portablePath(".", dir), skills: readdirSync(join(from, "skills")).sort() };
}
