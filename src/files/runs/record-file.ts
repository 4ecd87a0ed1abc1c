// What job.json and run.json have in common.

import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { InputError, parseInput } from "../../core/errors.js";
import { SCHEMA_VERSION } from "../../core/schema/documents.js";
import { isNewer, VERSION } from "../../core/version.js";
import { readPlainJson } from "../data/json.js";
import { displayPath, portablePath } from "../fs/paths.js";
import { withFileErrors } from "../fs/text-file.js";
import { writeText } from "../fs/write.js";

const inputsSchema = z.object({
  /** The folder that the run was started in. */
  cwd: z.string(),
  dir: z.string(),
  /** SKILL.md, if the run took one skill. */
  skill: z.string().nullable(),
  /** Each SKILL.md, if several were named. */
  skills: z.array(z.string()).optional(),
  cases: z.string().nullable(),
  fixture: z.string().nullable(),
  siblings: z.array(z.string()),
  exclude: z.array(z.string()),
  /** --installed or --no-installed, if either was given. */
  installed: z.boolean().optional(),
  /** Where one command made several runs, the id of the first. */
  group: z.string().nullable(),
});

/** What a run read. Paths are absolute in memory, and saved relative to the run so that a project can move. */
export type RunInputs = z.infer<typeof inputsSchema>;

export function writeJson(path: string, value: unknown): void {
  writeText(path, `${JSON.stringify(value, null, 2)}\n`);
}

export function writeRecord(path: string, content: object, inputs: RunInputs): void {
  const folder = withFileErrors("write", path, () => realpathSync(dirname(path)));
  writeJson(path, {
    ...content,
    triggerfitVersion: VERSION,
    inputs: withPaths(inputs, (input) => portablePath(folder, input)),
  });
}

export function readRecord<T>(path: string, schema: z.ZodType<T>): { content: T; inputs: RunInputs } {
  const record = readPlainJson(path);
  const content = checkedRecord(path, record, schema);
  const { inputs } = checkedRecord(path, record, z.object({ inputs: inputsSchema }));
  const folder = realpathSync(dirname(path));
  return { content, inputs: withPaths(inputs, (saved) => resolve(folder, saved)) };
}

export function checkedRecord<T>(path: string, record: unknown, schema: z.ZodType<T>): T {
  const { schemaVersion = 0, triggerfitVersion } = (record ?? {}) as {
    schemaVersion?: number;
    triggerfitVersion?: unknown;
  };
  // A later version may add values, such as a new gate, to the same format.
  if (schemaVersion > SCHEMA_VERSION || (isNewer(triggerfitVersion) && !schema.safeParse(record).success))
    throw new InputError(`${displayPath(path)} was saved by a newer triggerfit. Upgrade to read it.`);
  return parseInput(
    schema,
    record,
    (field) => `${displayPath(path)} is damaged; name another run, or make a new one. At "${field}"`,
  );
}

function withPaths(inputs: RunInputs, convert: (path: string) => string): RunInputs {
  const { cwd, dir, skill, skills, cases, fixture, siblings } = inputs;
  return {
    ...inputs,
    cwd: convert(cwd),
    dir: convert(dir),
    skill: skill && convert(skill),
    skills: skills?.map(convert),
    cases: cases && convert(cases),
    fixture: fixture && convert(fixture),
    siblings: siblings.map(convert),
  };
}
