import type { Diagnostic } from "../../core/diagnostics.js";

export type CauseKind =
  /** It lies in a category folder, deeper than the program looks. */
  | "too-deep"
  /** It lies in a folder whose name starts with a dot. */
  | "hidden-folder"
  /** It lies inside another skill. */
  | "inner-skill"
  /** It is installed for another program, or for another project. */
  | "other-folder"
  /** Another skill of its name wins. */
  | "namesake"
  /** SKILL.md is a link, or has another name. */
  | "skill-file"
  /** The program cannot read its frontmatter. */
  | "frontmatter"
  /** Its author keeps it from the model, as with `disable-model-invocation`. */
  | "field"
  /** A setting turns off the skill or its plugin. */
  | "setting"
  /** Its plugin's manifest does not install it. */
  | "manifest";

/** Why a program does not show its model a skill's description. The file is the one to change. */
export interface Cause extends Diagnostic {
  kind: CauseKind;
  visibility: "hidden" | "name-only";
}

export function hiddenBy(kind: CauseKind, diagnostic: Diagnostic): Cause {
  return { ...diagnostic, kind, visibility: "hidden" };
}
