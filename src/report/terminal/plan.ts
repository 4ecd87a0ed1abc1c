// What a run is about to use, and what it has used.

import { OBSERVATIONS } from "../../core/provider-names.js";
import type { RunHeader } from "../../core/schema/documents.js";
import type { CheckPlan, DraftPlan, Plan } from "../../core/schema/plan.js";
import { sum } from "../../core/scoring/metrics.js";
import { firstNames, formatProvider, formatUsd, plural } from "../../util/text.js";
import { renderParagraph, type Terminal } from "./terminal.js";

const MAX_SIBLING_NAMES = 8;

type Costs = Pick<Plan, "likelyTrials" | "mostTrials" | "likelyCostUsd" | "mostCostUsd">;

/** A row without text is left out. */
type PlanRow = [label: string, text: string | false | null | undefined];

export function renderPlan(terminal: Terminal, plan: Plan): string {
  const { skills, agent, runs, likelyTrials, mostTrials, limits, search, drafts } = plan;
  const count = (key: "positives" | "negatives" | "modelLabelled"): number =>
    sum(skills.map((skill) => skill[key]));
  const only = skills.length === 1 ? skills[0] : undefined;
  const test = search?.split.test ? `, ${search.split.test} held-out` : "";
  const likely = likelyTrials < mostTrials ? `about ${likelyTrials}, and ` : "";
  const byModel = count("modelLabelled") > 0 ? ` (${count("modelLabelled")} model-labelled)` : "";
  const hasCases = count("positives") + count("negatives") > 0;
  const rows: PlanRow[] = [
    ...plan.billing.map((account): PlanRow => ["billed to", account]),
    only ? ["skill", only.name] : ["skills", `${skills.length}, each beside its siblings`],
    ["siblings", only && formatSiblings(only.siblings)],
    [
      "cases",
      hasCases
        ? `${count("positives")} that should trigger, ${count("negatives")} that should not${byModel}`
        : "none of your own",
    ],
    [
      "split",
      search &&
        hasCases &&
        `${search.split.train} train, ${search.split.validation} validation${test} (seed ${search.seed})`,
    ],
    ["others", search && only?.siblings.length !== 0 && formatSiblingNegatives(search.borrowed)],
    [
      "agent",
      `${formatProvider(agent)}${agent.name === OBSERVATIONS ? "" : `, ${plural(runs, "trial")} a case`}`,
    ],
    ["proposer", search && `${formatProvider(search.proposer)}, at most ${plural(search.rounds, "round")}`],
    ["drafts", drafts && formatDraftPlan(drafts)],
    [
      "trials",
      `${likely}at most ${mostTrials}${mostTrials === limits.maxTrials ? "" : ", not counting retries"}`,
    ],
    ["price", formatPrice(plan)],
    ["limit", formatLimits(limits)],
  ];
  return renderPlanRows(terminal, rows);
}

/** What must be known before money or quota is spent, over all the runs of a command. They share their limits. */
export function renderShortPlan(terminal: Terminal, plans: readonly (Plan | CheckPlan)[]): string {
  const total = (key: "likelyCostUsd" | "mostCostUsd"): number | null =>
    plans.some((plan) => plan[key] === null) ? null : sum(plans.map((plan) => plan[key] ?? 0));
  const costs = {
    likelyTrials: sum(plans.map(({ likelyTrials }) => likelyTrials)),
    mostTrials: sum(plans.map(({ mostTrials }) => mostTrials)),
    likelyCostUsd: total("likelyCostUsd"),
    mostCostUsd: total("mostCostUsd"),
  };
  const agents = [...new Set(plans.map(({ agent }) => formatProvider(agent)))].join(", ");
  const about = costs.likelyTrials < costs.mostTrials ? "about " : "";
  const limits = [...new Set(plans.map((plan) => formatLimits(plan.limits)))].filter(Boolean);
  return renderPlanRows(terminal, [
    ...[...new Set(plans.flatMap(({ billing }) => billing))].map(
      (account): PlanRow => ["billed to", account],
    ),
    ["trials", `${about}${costs.likelyTrials} on ${agents}`],
    ["price", formatPrice(costs)],
    ["limit", limits.join("; ") || "none"],
  ]);
}

export function renderPlanRows(terminal: Terminal, rows: readonly PlanRow[]): string {
  const lines = rows.flatMap(([label, text]) =>
    text ? renderParagraph(terminal, text, `  ${label.padEnd(10)}`) : [],
  );
  return [terminal.paint("bold", "Plan"), ...lines].join("\n");
}

export function formatLimits(limits: Plan["limits"]): string {
  const parts = [
    limits.maxTrials !== null && plural(limits.maxTrials, "trial"),
    limits.maxCostUsd !== null && formatUsd(limits.maxCostUsd),
  ];
  return parts.filter(Boolean).join(" or ");
}

export function formatUsage({ agent, usage }: Pick<RunHeader, "agent" | "usage">, hasDrafts = false): string {
  const parts = [
    agent.name === OBSERVATIONS
      ? `Recorded trials, from ${formatProvider(agent)}`
      : `${plural(usage.trials, "trial")} on ${formatProvider(agent)}`,
    usage.errors > 0 && `${usage.errors} failed`,
    usage.cached > 0 && `${usage.cached} more from the cache`,
    usage.proposerCalls > 0 &&
      (hasDrafts
        ? `${plural(usage.proposerCalls, "call")} for drafts or rewrites`
        : plural(usage.proposerCalls, "proposer call")),
    usage.costUsd && formatUsd(usage.costUsd),
  ];
  return parts.filter(Boolean).join(", ");
}

function formatDraftPlan({ drafter, likelyCases, mostCases, likelyCalls, trialsPerCase }: DraftPlan): string {
  const cases =
    likelyCases < mostCases
      ? `about ${likelyCases} cases, and at most ${mostCases},`
      : plural(mostCases, "case");
  return `${cases} by ${formatProvider(drafter)} in about ${plural(likelyCalls, "call")}; ${plural(trialsPerCase, "trial")} a case`;
}

function formatPrice({ likelyCostUsd, mostCostUsd, likelyTrials, mostTrials }: Costs): string {
  if (likelyCostUsd === null || mostCostUsd === null) return "unknown";
  if (mostCostUsd === 0) return "free";
  const most = likelyTrials < mostTrials ? `, or ${formatUsd(mostCostUsd)} for the most trials` : "";
  return `roughly ${formatUsd(likelyCostUsd)}${most}`;
}

function formatSiblingNegatives({ cases, from }: NonNullable<Plan["search"]>["borrowed"]): string {
  return cases > 0
    ? `${plural(cases, "request")} of ${firstNames(from, MAX_SIBLING_NAMES)}, to check that a rewrite does not take them`
    : "no requests of other skills, since no sibling has a positive case";
}

function formatSiblings(names: readonly string[]): string {
  return firstNames(names, MAX_SIBLING_NAMES) || "none (add some with --siblings)";
}
