import type { RunHeader } from "../../core/schema/documents.js";
import { PREVIEW_NOTICE } from "../model/format/preview.js";
import type { ReportVerdict } from "../model/report.js";
import { renderConclusion, renderParagraph, type Terminal } from "./terminal.js";

/** The first lines of every result. If one of the `runs` was on the local agent, they say so. */
export function renderVerdict(
  terminal: Terminal,
  { headline, meaning }: Pick<ReportVerdict, "headline" | "meaning">,
  runs: readonly Pick<RunHeader, "rehearsal">[] = [],
): string {
  const verdict = renderConclusion(terminal, `Verdict: ${headline}. ${meaning}`.trim());
  return runs.some(({ rehearsal }) => rehearsal)
    ? `${verdict}\n${terminal.paint("yellow", renderParagraph(terminal, PREVIEW_NOTICE))}`
    : verdict;
}
