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
} from "../../core/skills/listing.js";
import { displayPath } from "../../files/fs/paths.js";
import { type Cause, hiddenBy } from "../../files/installed/cause.js";
import type { Installation, InstalledSkill } from "../../files/installed/installation.js";
import type { SkillEntry } from "../../files/skills/finder.js";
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
  const installedAs = groupBy(
    installation.skills.filter(({ cause }) => cause?.visibility !== "hidden"),
    ({ listedAs }) => listedAs,
  );
  const entries = listed.map((entry) => {
    const namesakes = installedAs.get(entry.name) ?? [];
    const original = namesakes.find((one) => isEntryOf(entry, one)) ?? namesakes[0];
    return { ...entry, path: original ? displayPath(original.path) : undefined };
  });
  return skills.map((placed) => {
    const { file, listedAs, installed, copies } = placed;
    // One description may start with the other, so another copy could pass for this one.
    const isOfCopy = (entry: ListingEntry): boolean =>
      entry.name === listedAs &&
      (entry.description === ""
        ? !installed || placed.cause?.kind === "namesake"
        : !saysTheSame(entry.description, file.description)) &&
      copies.some((copy) => isEntryOf(entry, copy));
    const staged = project.withSource(file);
    const expected = { ...file, listedAs, causeOf: adapter.explainVisibility.bind(adapter, staged) };
    const seen = matchListing([expected], entries, isOfCopy).skills[0] as SkillVisibility;
    const cause = seen.visibility === "shown" ? null : causeOf(placed, seen, installation);
    return {
      skill: {
        ...seen,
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

/** Whatever a program makes of such a file, its model is not shown a description. */
export function judgeUnreadable(
  entry: SkillEntry,
  error: InputError,
  { installation, project }: Examination,
): SkillVerdict {
  const path = project.pathOf(entry);
  return {
    skill: {
      ...{
        name: entry.name,
        visibility: "hidden",
        listedAs: null,
        text: null,
        cause: error.message,
        copies: [],
      },
      ...{ path, installed: installation.has(entry), file: path, advice: [] },
    },
    kind: installation.outerSkillOf(entry) ? "inner-skill" : "frontmatter",
    isByChoice: false,
  };
}

function isEntryOf({ description }: ListingEntry, { file }: InstalledSkill): boolean {
  return !(file instanceof InputError) && (description === "" || saysTheSame(description, file.description));
}

function causeOf(
  { installed, cause, copies: [copy] }: PlacedSkill,
  { visibility }: SkillVisibility,
  { title }: Installation,
): Cause | null {
  if (!installed && copy && visibility === "hidden")
    return hiddenBy("namesake", {
      file: displayPath(copy.path),
      line: 1,
      problem: `${title} has this ${copy.folder.scope} copy installed, and its description differs from yours.`,
      cure: "Install the skill again, or remove that copy.",
    });
  return cause?.visibility === visibility ? cause : null;
}

function adviceOn(
  { file, installed, listedAs, folder }: PlacedSkill,
  { visibility }: SkillVisibility,
  installation: Installation,
): string[] {
  const { program, title, setUp } = installation;
  const builtIn = describeBuiltInName(program, listedAs);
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
