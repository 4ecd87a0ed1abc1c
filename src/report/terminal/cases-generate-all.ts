// The plan and the result of `cases generate` for several skills.

import { countLabels } from "../../core/cases/drafts.js";
import type { DraftingAllDryRun, GenerateAllFields } from "../../core/schema/command-documents.js";
import { sum } from "../../core/scoring/metrics.js";
import { formatUsd, plural } from "../../util/text.js";
import { READ_THEM, renderDraftingPlan } from "./cases-generate.js";
import { cutList, LIST_SCALE } from "./screen.js";
import { renderSkipped } from "./skipped.js";
import { renderTable } from "./tables.js";
import { joinSections, renderConclusion, renderParagraph, type Terminal } from "./terminal.js";

const NOTHING_TO_DO = "No skill needs cases drafted.";

export function renderDraftingAllPlan(
  terminal: Terminal,
  { skills, skipped, likelyCostUsd }: DraftingAllDryRun,
  listsSkills: boolean,
): string {
  const plans = skills.map(({ skill, plan }) => ({ skill, ...plan }));
  const total = (label: "positives" | "negatives"): number => sum(plans.map((plan) => plan[label]));
  const whole = plans[0] && {
    ...plans[0],
    positives: total("positives"),
    negatives: total("negatives"),
    likelyCostUsd,
  };
  return joinSections(
    whole ? renderDraftingPlan(terminal, whole) : NOTHING_TO_DO,
    listsSkills &&
      renderCounts(
        terminal,
        whole?.proposer.name === "local" ? plans.map((plan) => ({ ...plan, positives: 0 })) : plans,
      ),
    listsSkills && renderSkipped(terminal, skipped).join("\n"),
  );
}

export function renderGeneratedForAll(
  terminal: Terminal,
  { skills, skipped, usage }: GenerateAllFields,
): string {
  const added = sum(skills.map(({ cases }) => cases.length));
  const where = plural(skills.filter(({ cases }) => cases.length > 0).length, "skill");
  const cost = [plural(usage.proposerCalls, "call"), usage.costUsd && formatUsd(usage.costUsd)]
    .filter(Boolean)
    .join(", ");
  const [summary, advice] =
    skills[0]?.proposer.name === "local"
      ? [
          added > 0 ? `Added ${plural(added, "negative")} to ${where}.` : "No case could be added.",
          "Without a language model, only a sibling's positives can be added, as negatives. Each skill below has a case file now, and needs about ten requests that should load it.",
        ]
      : [`Added ${plural(added, "model-labelled case")} to ${where} (${cost}).`, added > 0 && READ_THEM];
  return joinSections(
    renderConclusion(terminal, skills.length > 0 ? summary : NOTHING_TO_DO),
    advice && renderParagraph(terminal, advice),
    renderCounts(
      terminal,
      skills.map(({ skill, cases }) => ({ skill, ...countLabels(cases) })),
    ),
    renderSkipped(terminal, skipped).join("\n"),
  );
}

function renderCounts(
  terminal: Terminal,
  skills: readonly { skill: string; positives: number; negatives: number }[],
): string | null {
  const { shown, more } = cutList(terminal, skills, { noun: "skill", scale: LIST_SCALE.listing, least: 1 });
  const rows = shown.map(({ skill, positives, negatives }) => [skill, String(positives), String(negatives)]);
  return rows.length > 0
    ? [renderTable(terminal, ["Skill", "New positives", "New negatives"], rows), ...more].join("\n")
    : null;
}
