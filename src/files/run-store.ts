import { appendFileSync, existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { getNodeValue } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { type OptimizeResult, type RunDocument, runDocument, SCHEMA_VERSION } from "../core/documents.js";
import { InputError, parseInput } from "../core/errors.js";
import type { TrialRecord } from "../core/events.js";
import { isFolder } from "./discovery.js";
import { attempt, folderName, portablePath, readJson, shown } from "./text-file.js";

const RECORD = "run.json";
const TRIALS = "trials.jsonl";
export const PATCH = "description.patch";
export const UNPROVEN_PATCH = "unproven.patch";
export const DESCRIPTIONS = "descriptions.json";

const inputsSchema = z.object({
  dir: z.string(),
  /** SKILL.md, unless the run took every skill. */
  skill: z.string().nullable(),
  cases: z.string().nullable(),
  siblings: z.array(z.string()),
  exclude: z.array(z.string()),
});

/** What a run read. Paths are absolute in memory, and saved relative to the run so that a project can move. */
export type RunInputs = z.infer<typeof inputsSchema>;

export interface SavedRun<Document extends RunDocument = RunDocument> {
  folder: string;
  document: Document;
  inputs: RunInputs;
}

export function createRunFolder(out: string, id: string): string {
  const folder = resolve(out, id);
  attempt("write", resolve(out), () => {
    // Only in a folder of our own making: --out may be one that the user tracks.
    if (mkdirSync(out, { recursive: true })) writeFileSync(join(out, ".gitignore"), "*\n");
    mkdirSync(folder);
  });
  return folder;
}

export function appendTrial(folder: string, trial: TrialRecord): void {
  const path = join(folder, TRIALS);
  attempt("write", path, () => appendFileSync(path, `${JSON.stringify(trial)}\n`));
}

export function saveRun({ folder, document, inputs }: SavedRun): void {
  const write = (name: string, text: string): void =>
    attempt("write", join(folder, name), () => writeFileAtomic.sync(join(folder, name), text));
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

  const real = attempt("write", folder, () => realpathSync(folder));
  write(RECORD, json({ ...document, inputs: withPaths(inputs, (path) => portablePath(real, path)) }));
  if (document.kind === "optimize" && document.diff) write(PATCH, document.diff);
  if (document.kind === "optimize" && document.unproven) write(UNPROVEN_PATCH, document.unproven.diff);
  const descriptions = descriptionsIn(document);
  if (descriptions.length > 1) write(DESCRIPTIONS, json(descriptions));
}

/** The descriptions that a run's result sets side by side. */
export function descriptionsIn(document: RunDocument): string[] {
  if (document.kind === "eval") return [];
  if (document.kind === "compare") return document.arms.map(({ description }) => description);
  return [...new Set([document.original.description, (document.unproven ?? document.best).description])];
}

/** `run` is an id, a folder or a record; without it, the latest optimize run under `out`. */
export function loadOptimizeRun(out: string, run: string | undefined): SavedRun<OptimizeResult> {
  const hasRecord = (folder: string): boolean => existsSync(join(folder, RECORD));
  const folders =
    run === undefined
      ? (isFolder(out) ? readdirSync(out) : [])
          .sort()
          .reverse()
          .map((id) => resolve(out, id))
      : [resolve(out, run), resolve(basename(run) === RECORD ? dirname(run) : run)];
  for (const folder of folders.filter(hasRecord)) {
    const { document, inputs } = loadRun(folder);
    if (document.kind === "optimize") return { folder, document, inputs };
    if (run !== undefined)
      throw new InputError(
        `${run} is a run of ${document.kind}, which has no rewrite. Name a run of optimize.`,
      );
  }
  throw new InputError(
    run === undefined
      ? `There is no optimize run under ${folderName(out)}. Run "triggerfit optimize" first, or give --out.`
      : `There is no run ${run}, here or under ${folderName(out)}. Give a run's id or folder, or none for the latest.`,
  );
}

function loadRun(folder: string): SavedRun {
  const path = join(folder, RECORD);
  const record = getNodeValue(readJson(path).root);
  if (record?.schemaVersion > SCHEMA_VERSION) {
    throw new InputError(`${shown(path)} was saved by a newer triggerfit. Upgrade to read it.`);
  }
  const place = (field: string): string =>
    `${shown(path)} is damaged; name another run, or make a new one. At "${field}"`;
  const document = parseInput(runDocument, record, place);
  const { inputs } = parseInput(z.object({ inputs: inputsSchema }), record, place);
  return { folder, document, inputs: withPaths(inputs, (saved) => resolve(realpathSync(folder), saved)) };
}

function withPaths(
  { dir, skill, cases, siblings, exclude }: RunInputs,
  convert: (path: string) => string,
): RunInputs {
  return {
    dir: convert(dir),
    skill: skill && convert(skill),
    cases: cases && convert(cases),
    siblings: siblings.map(convert),
    exclude,
  };
}
