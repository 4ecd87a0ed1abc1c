// A trial offers a tidy copy of the skill, so it can score well though the user's own program never lists it.
import { resolve } from "node:path";
import { formatDiagnostic } from "../core/diagnostics.js";
import { InputError } from "../core/errors.js";
import { isProgram } from "../core/provider-names.js";
import { describeVisibility } from "../core/skills/listing.js";
import type { Warnings } from "../core/warnings.js";
import { isFile } from "../files/fs/paths.js";
import type { Job } from "../files/runs/job.js";
import { SkillFinder } from "../files/skills/finder.js";
import type { SkillFile } from "../files/skills/skill-file.js";
import { isManualOnly } from "../files/skills/source.js";
import { formatPrograms, isInUse, Placements, type SharedCause, shareCauses } from "../lint/placements.js";
import { formatNextStep } from "../report/terminal/messages.js";
import { groupBy } from "../util/group-by.js";
import { firstNames } from "../util/text.js";
import { selectionArgs } from "./command-line.js";
import type { Context } from "./context.js";
import { homeFolder } from "./environment.js";

const MAX_NAMES = 5;

interface Offers extends Pick<Job, "options"> {
  subjects: readonly { skill: { path?: string } }[];
  inputs: { dir: string };
}

/** For a program it gives that program's causes, and for another agent those of the programs that have the skill. */
export function warnOfUnlistedSkills(
  { subjects, inputs: { dir }, options: { agent } }: Offers,
  warnings: Warnings,
  { env, commandLine }: Context,
): void {
  const { add: warn, list: earlier } = warnings;
  // A program may give a skill that has no file, and a change may have removed one.
  const paths = subjects
    .flatMap(({ skill: { path } }) => (path === undefined ? [] : resolve(dir, path)))
    .filter(isFile);
  if (paths.length === 0) return;
  const finder = new SkillFinder(dir, () => {});
  const placements = new Placements(finder, { env, home: homeFolder(env), warn });
  const found = paths.flatMap((path) => {
    const { file: skill } = finder.entryAt(path);
    if (skill instanceof InputError) return [];
    const concerned = isProgram(agent)
      ? placements.of(skill, [agent])
      : placements.of(skill, placements.programsNear(skill)).filter(isInUse);
    return shareCauses(concerned).flatMap((cause) =>
      isSaidAlready(cause, skill, agent, earlier) ? [] : { skill, cause },
    );
  });
  // Few warnings are shown, so a collection gets one for each kind of cause.
  for (const same of groupBy(found, ({ cause }) => [cause.kind, ...cause.programs].join()).values()) {
    const [{ cause }] = same as [(typeof found)[number]];
    const names = [...new Set(same.map(({ skill }) => skill.name))];
    const command = commandLine("doctor", "--agent", cause.programs[0] as string, ...selectionArgs({ dir }));
    warn(
      [
        `In your own set-up, the description of ${firstNames(names, MAX_NAMES)} does not reach ${formatPrograms(cause.programs)}.`,
        "There, this result does not hold until that is mended.",
        `${names.length > 1 ? "For example, " : ""}${formatDiagnostic(cause)}`,
        formatNextStep({ purpose: "To check it at no cost", command }),
      ].join(" "),
    );
  }
}

/** The check of the agent's own list comes first. It finds what a trial's copy has too: its text, and some settings. */
function isSaidAlready(
  { kind, visibility }: SharedCause,
  { name, frontmatter }: SkillFile,
  agent: string,
  earlier: readonly string[],
): boolean {
  // Reading its cases has warned of this one, on any agent.
  if (kind === "field" && !isProgram(agent) && isManualOnly(frontmatter.fields)) return true;
  const said = describeVisibility(agent, { name, visibility, cause: null });
  return ["field", "frontmatter", "setting"].includes(kind) && earlier.some((text) => text.includes(said));
}
