import { flag } from "../../app/command-line.js";
import { severalRunsFields } from "../../app/runs/documents.js";
import { outFolder } from "../../app/runs/out-folder.js";
import { loadNamedResults } from "../../app/runs/saved-results.js";
import { InputError } from "../../core/errors.js";
import { isLayer } from "../../core/layer-documents.js";
import { doubtAbout } from "../../core/rewrites.js";
import { isFile, shown } from "../../files/paths.js";
import type { Results } from "../../files/runs/printed.js";
import { usageText } from "../../report/plan-text.js";
import { runsText } from "../../report/run-text.js";
import { layerText } from "../../report/sheets/text.js";
import { messageText } from "../../report/steps.js";
import { sections } from "../../report/terminal.js";
import { viewsOf } from "../../report/view/views.js";
import { exitCodeOf } from "../exit-code.js";
import type { ReportFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { applyStep, pageStep } from "../output/next-steps.js";
import type { Output } from "../output/output.js";
import { footerText } from "../output/present.js";

const RENDERERS = {
  markdown: async () => (await import("../../report/markdown.js")).markdownReport,
  html: async () => (await import("../../report/html/page.js")).htmlReport,
  junit: async () => (await import("../../report/junit.js")).junitReport,
};

export async function reportCommand(
  flags: ReportFlags,
  { output, context, args }: Invocation,
): Promise<number> {
  const { format, json } = flags;
  if (json && format !== "text" && format !== "json")
    throw new InputError(`--json and --format ${format} ask for different things. Leave one out.`);
  const { merge, ...results } = loadNamedResults(args, outFolder(flags.out), context);
  if (json || format === "json") printJson(results, output);
  else if (format === "text")
    printText(results, output, [...args, ...flag("--out", flags.out && shown(flags.out))]);
  else output.print((await RENDERERS[format]())(viewsOf(results.runs, results.warnings)));
  // The gates of a sharded run are first judged here. Any other run has given its exit code already.
  return merge ? exitCodeOf(merge) : EXIT.done;
}

function printJson({ runs, warnings }: Results, output: Output): void {
  // Only compare can end with no run at all.
  const [kind = "compare", ...others] = new Set(runs.map((run) => run.kind));
  const several = { kind: others.length === 0 ? kind : "report", warnings, ...severalRunsFields(runs) };
  output.document(runs.length === 1 && runs[0] ? runs[0] : several);
}

/** `named` are the arguments that found the runs. */
function printText({ runs, warnings }: Results, output: Output, named: readonly string[]): void {
  const all = [...new Set([...warnings, ...runs.flatMap((run) => run.warnings)])];
  const ofTriggers = runs.flatMap((run) => (isLayer(run) ? [] : run));
  const footer = runs.map(
    (run) => `Run ${run.id} (${run.status})${run.kind === "contract" ? "" : `: ${usageText(run)}`}`,
  );
  const [only, ...others] = runs;
  // apply reads a run's folder, and not what --json printed.
  const canApply =
    only?.kind === "optimize" &&
    others.length === 0 &&
    only.diff !== "" &&
    !doubtAbout(only) &&
    !named.some(isFile);
  output.result(
    {},
    (terminal) =>
      sections(
        all
          .map((warning) => terminal.paint("yellow", messageText(terminal, warning, "Warning: ")))
          .join("\n"),
        (ofTriggers.length > 0 || runs.length === 0) && runsText(terminal, ofTriggers),
        ...runs.filter(isLayer).map((run) => layerText(terminal, run)),
        footerText(terminal, footer),
      ),
    [pageStep(named), canApply && applyStep(named)],
  );
}
