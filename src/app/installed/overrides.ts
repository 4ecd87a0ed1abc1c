// What a trial takes from the user's settings with --installed.
import { formatDiagnostic } from "../../core/diagnostics.js";
import type { OfferedSkill } from "../../core/ports.js";
import { isProgram } from "../../core/provider-names.js";
import { modelName } from "../../files/inputs/config.js";
import type { Cause } from "../../files/installed/cause.js";
import type { Installation } from "../../files/installed/installation.js";
import type { JobOptions } from "../../files/runs/job.js";
import { excerpt } from "../../util/text.js";
import type { Context } from "../context.js";

export function overrideOf(cause: Cause | null | undefined): Pick<OfferedSkill, "override"> {
  return cause ? { override: { visibility: cause.visibility, cause: formatDiagnostic(cause) } } : {};
}

/** For one of the author's skills. `skillOverrides` goes by the folder's name, and does not reach a plugin's skills. */
export function ownOverride(
  { name, source }: OfferedSkill,
  { setUp }: Installation,
): Pick<OfferedSkill, "override"> {
  return source?.plugin ? {} : overrideOf(setUp.overrides?.causeOf(source?.folder ?? name));
}

/** The model that the user has named, or else the project's. */
export function modelFor(
  { agent, model }: Pick<JobOptions, "agent" | "model">,
  { setUp: { projectModel }, title }: Installation,
  { note, warn }: Pick<Context, "note" | "warn">,
): string | undefined {
  if (model !== undefined || !isProgram(agent) || !projectModel) return model;
  // The settings may have come with a clone, and the name becomes an argument of the program.
  const { data: name } = modelName.safeParse(projectModel);
  if (name) note(`The model is ${name}, as the project's settings for ${title} say. --model names another.`);
  else
    warn(`The project's model for ${title}, ${excerpt(projectModel)}, is not used: it is no model's name.`);
  return name;
}
