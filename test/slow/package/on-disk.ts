// A user's program that works on a skill on disk, with the built-in agent and proposer.
import {
  applyResult,
  compare,
  dryRun,
  lint,
  loadSkill,
  optimize,
  RetryableError,
  renderReport,
} from "triggerfit";

const dir = "triggerfit-example";
const subject = await loadSkill("pdf-forms", { dir });
const stages = new Set<string>();
const result = await optimize({
  ...subject,
  agent: "local",
  proposer: "local",
  rounds: 1,
  onEvent: (event) => event.type === "progress" && stages.add(event.stage),
  maxCostUsd: 5,
  out: "runs",
});
const html: string = renderReport(result, "html");

const rewrite = (result.unproven ?? result.best).description;
const planned = await dryRun(compare, {
  ...subject,
  agent: { name: "local" },
  descriptions: [rewrite],
});
const applied = await applyResult(result, { unproven: true });
const { ok } = await lint({ dir });

console.log(
  [
    result.agent.model,
    result.status,
    stages.has("held-out"),
    html.startsWith("<!doctype html>"),
    planned.plan.likelyTrials === 2 * subject.cases.length,
    applied.written,
    ok,
    new RetryableError("busy", { waitMs: 1 }).name,
  ].join(" "),
);
