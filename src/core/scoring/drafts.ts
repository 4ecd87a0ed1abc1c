import type { AnyDocument } from "../schema/check-documents.js";
import type { DraftSummary } from "../schema/search.js";
import { findingsIn } from "./rewrites.js";

/** Each skill of a run for which drafts were used. The document of `compare` has no `path`. */
export function draftsIn(document: AnyDocument): { path: string | null; drafts: DraftSummary }[] {
  const skills =
    document.kind === "optimize"
      ? findingsIn(document)
      : document.kind === "compare"
        ? [{ path: null, ...document }]
        : [];
  return skills.flatMap(({ path, drafts }) => (drafts?.cases.length ? { path, drafts } : []));
}
