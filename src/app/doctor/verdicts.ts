// What a program's list shows of each skill. The list says what the model sees, and the files say why.
import { realpathSync } from "node:fs";
import type { Adapter } from "../../agents/harness/adapter.js";
import { formatDiagnostic } from "../../core/diagnostics.js";
import { InputError } from "../../core/errors.js";
import type { SkillHealth } from "../../core/schema/command-documents.js";
import { describeBuiltInName } from "../../core/skills/built-ins.js";
import {
  type ListingEntry,
  matchListing,
  type SkillVisibility,
  saysTheSame,
  visibilityOf,
} from "../../core/skills/listing.js";
import { displayPath } from "../../files/fs/paths.js";
import { type Cause, hiddenBy } from "../../files/installed/cause.js";
import type { Installation, InstalledSkill } from "../../files/installed/installation.js";
import { diagnoseCutDescription, diagnoseSkill } from "../../files/skills/diagnostics.js";
import { groupBy } from "../../util/group-by.js";
import type { Project } from "../project.js";
import type { PlacedSkill } from "./plan.js";

export interface SkillVerdict {
  skill: SkillHealth;
  /** The kind of what hides it, where the files show that. */
  kind: Cause["kind"] | null;
  /** Whether its author keeps it from the model. */
  isByChoice: boolean;
}

export interface Examination {
  adapter: Adapter;
  installation: Installation;
  project: Project;
}

export function judgeListing(
  skills: readonly PlacedSkill[],
  listed: readonly ListingEntry[],
  examination: Examination,
): SkillVerdict[] {
  const { adapter, installation, project } = examination;
  const entries = withPaths(listed, installation);
  return skills.map((placed) => {
    const { file, listedAs } = placed;
    const staged = project.withSource(file);
    const expected = { ...file, listedAs, causeOf: adapter.explainVisibility.bind(adapter, staged) };
    const found = matchListing([expected], entries, (entry) => isOfCopy(entry, placed))
      .skills[0] as SkillVisibility;
    // YAML drops a part of it for triggerfit too, so the two texts are the same.
    const [cutByYaml] =
      found.visibility === "shown" ? diagnoseCutDescription(file.frontmatter, displayPath(file.path)) : [];
    const matched: SkillVisibility = cutByYaml
      ? { ...found, visibility: "cut", cause: formatDiagnostic(cutByYaml) }
      : found;
    const cause = found.visibility === "shown" ? null : causeOf(placed, found, installation);
    // A program that cannot read the frontmatter may list the skill with other text, which is then no copy.
    const seen =
      cause?.kind === "frontmatter" && placed.copies.length === 0 ? { ...matched, copies: [] } : matched;
    return {
      skill: {
        ...seen,
        copies:
          seen.copies.length > 0 || !placed.installed
            ? seen.copies
            : possibleWinners(placed, installation).map(({ path }) => `${listedAs} (${displayPath(path)})`),
        cause: cause ? formatDiagnostic(cause) : seen.cause,
        path: project.pathOf(file),
        installed: placed.isInstalled,
        file: seen.visibility === "shown" ? null : project.pathOf({ path: cause?.file ?? file.path }),
        advice: adviceOn(placed, seen, installation),
      },
      kind: cause?.kind ?? null,
      isByChoice: seen.visibility === "hidden" && cause?.kind === "field" && staged.source.hiddenBy !== null,
    };
  });
}

/** For a file that is not listed, and is itself the one to change. */
export function hiddenSkill(
  skill: Pick<SkillHealth, "name" | "path" | "installed">,
  cause: string,
): SkillHealth {
  return {
    ...skill,
    visibility: "hidden",
    listedAs: null,
    text: null,
    cause,
    file: skill.path,
    copies: [],
    advice: [],
  };
}

/** A program gives no path, or one in the replica. An entry that fits no file is built into it. */
function withPaths(entries: readonly ListingEntry[], { skills }: Installation): ListingEntry[] {
  const byName = groupBy(
    skills.filter(({ cause }) => cause?.visibility !== "hidden"),
    ({ listedAs }) => listedAs,
  );
  const used = new Set<InstalledSkill>();
  return entries.map((entry) => {
    const original = byName.get(entry.name)?.find((one) => !used.has(one) && isEntryOf(entry, one));
    if (original) used.add(original);
    return { ...entry, path: original && displayPath(original.path) };
  });
}

/** One description may start with the other, so another copy could pass for this one. */
function isOfCopy(entry: ListingEntry, { file, installed, cause, copies }: PlacedSkill): boolean {
  const isNotOwn =
    entry.description === ""
      ? !installed || cause?.visibility === "hidden"
      : !saysTheSame(entry.description, file.description);
  return isNotOwn && copies.some((copy) => isEntryOf(entry, copy));
}

/** A program may cut a description, or add to it. */
function isEntryOf({ description }: ListingEntry, { file }: InstalledSkill): boolean {
  return !(file instanceof InputError) && visibilityOf(file, { description }) !== "hidden";
}

/** Other copies that the program may take at another start, whichever it took this time. */
function possibleWinners({ file, listedAs }: PlacedSkill, { setUp, skills }: Installation): InstalledSkill[] {
  return (setUp.mayPickEither ? skills : []).filter(
    (one) =>
      one.listedAs === listedAs &&
      (!one.cause || one.cause.kind === "namesake") &&
      !(one.file instanceof InputError || one.file.description === file.description),
  );
}

function causeOf(
  placed: PlacedSkill,
  { visibility, copies }: SkillVisibility,
  installation: Installation,
): Cause | null {
  const [{ file, listedAs, cause }, { title, program }] = [placed, installation];
  if (cause?.visibility === visibility) return cause;
  if (visibility !== "hidden") return null;
  const [other] = possibleWinners(placed, installation);
  if (other && copies.length > 0)
    return hiddenBy("namesake", {
      file: displayPath(file.path),
      line: 1,
      problem: `${title} took another copy in its place this time, ${displayPath(other.path)}.`,
      cure: "Remove that copy, or rename one of the two.",
    });
  const [misread] = diagnoseSkill(file);
  if (misread) return hiddenBy("frontmatter", misread);
  if (copies.length === 0 || !describeBuiltInName(program, listedAs)) return null;
  return hiddenBy("namesake", {
    file: displayPath(file.path),
    line: 1,
    problem: `${title} lists its own skill ${listedAs} in its place.`,
    cure: "Rename yours.",
  });
}

function adviceOn(
  { file, installed, listedAs, folder }: PlacedSkill,
  { visibility }: SkillVisibility,
  installation: Installation,
): string[] {
  const { program, title, setUp } = installation;
  const builtIn = visibility !== "hidden" && describeBuiltInName(program, listedAs);
  const outer = visibility !== "hidden" && installation.outerSkillOf(installed ?? file);
  return [
    ...(builtIn ? [`${builtIn} Rename the skill, unless you mean that.`] : []),
    ...(outer
      ? [
          `It lies inside the skill ${displayPath(outer)}, and ${title} lists it as a skill of its own. If it is only a sample, give the file another name.`,
        ]
      : []),
    ...(installed && realpathSync(installed.path) !== realpathSync(file.path)
      ? [
          `${title} reads the copy ${displayPath(installed.path)}, so an edit here reaches it only once that copy is replaced or removed.`,
        ]
      : []),
    ...(setUp.adviceOn?.({ ...file, file, folder }) ?? []),
  ];
}
