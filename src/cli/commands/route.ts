import { prepareRoutes } from "../../app/commands/route.js";
import { keepRequestSteps } from "../../app/route-steps.js";
import { dryRunFields, dryRunsFields } from "../../app/runs/dry-run.js";
import type { RouteFields } from "../../core/schema/route.js";
import { totalUsage } from "../../core/scoring/usage.js";
import { PREVIEW_NOTICE } from "../../report/model/format/preview.js";
import { formatUsage, renderShortPlan } from "../../report/terminal/plan.js";
import { renderRoutes } from "../../report/terminal/route.js";
import { joinSections, renderParagraph } from "../../report/terminal/terminal.js";
import { plural } from "../../util/text.js";
import type { RunFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { parseRunOptions } from "../options.js";
import { typedCommand } from "../output/command-line.js";

export async function routeCommand(flags: RunFlags, { output, context, args }: Invocation): Promise<number> {
  const options = { ...parseRunOptions(flags), query: args[0] ?? "" };
  const { project, own, routes } = await prepareRoutes(options, context);
  const plans = routes.map(({ plan }) => plan);
  if (options.dryRun) {
    const [only, ...others] = routes;
    output.result(
      only && others.length === 0 ? dryRunFields(only) : dryRunsFields(routes),
      (terminal) =>
        joinSections(renderShortPlan(terminal, plans), "This was a dry run: no model was called."),
      [{ purpose: "To run it", command: typedCommand("--dry-run") }],
    );
    return EXIT.done;
  }

  output.showCosts(plans);
  const runs: RouteFields[] = [];
  for (const route of routes) runs.push(await route.perform());
  const [first, ...others] = runs as [RouteFields, ...RouteFields[]];
  const warnings = [...context.warnings.list, ...(runs.some((one) => one.rehearsal) ? [PREVIEW_NOTICE] : [])];
  const usages = runs.map(
    (one) => `${formatUsage(one)}, with ${plural(one.offered.length, "skill")} on offer.`,
  );
  output.result(
    {
      warnings,
      ...(others.length === 0 ? first : { usage: totalUsage(runs.map((one) => one.usage)), runs }),
    },
    (terminal) => renderRoutes(terminal, runs),
    keepRequestSteps(project, own, first, context.commandLine),
    (terminal) => usages.map((line) => renderParagraph(terminal, line)).join("\n"),
  );
  return runs.every(({ status }) => status === "complete") ? EXIT.done : EXIT.noResult;
}
