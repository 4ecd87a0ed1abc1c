import type { Gate, RunDocument } from "../../core/documents.js";
import { isClear } from "../../core/gates.js";
import { type AnyDocument, isLayer } from "../../core/layer-documents.js";
import { OBSERVATIONS } from "../../core/provider-names.js";
import { dollars, plural, providerText } from "../../core/text.js";
import { type WholeChange, wholeChanges } from "../../core/whole-change.js";
import { sheetOf } from "../sheets/sheet.js";
import { NO_EDIT, verdictOf, wholeChangeVerdict } from "../verdicts.js";
import { compareContent, evalContent, NO_CONTENT, optimizeAllContent, optimizeContent } from "./contents.js";
import type { Content, View } from "./view.js";

const GATE_ORDER: Gate["status"][] = ["failed", "skipped", "passed"];

/** At least one. `warnings` are those of the command that made the runs, which each run has too. */
export function viewsOf(runs: readonly AnyDocument[], warnings: string[]): View[] {
  if (runs.length > 0) return [...runs.map(viewOf), ...wholeChanges(runs).flatMap(wholeChangeView)];
  return [
    {
      ...NO_CONTENT,
      title: "triggerfit compare",
      verdict: NO_EDIT,
      run: null,
      gates: [],
      facts: [],
      warnings,
    },
  ];
}

/** Only where it did not pass, since each run has said that already. */
function wholeChangeView(whole: WholeChange): View[] {
  const { run, gates } = whole;
  const verdict = wholeChangeVerdict(whole);
  const [subject, facts] = ["the whole change", [["Agent", providerText(run.agent)]] as View["facts"]];
  const title = `triggerfit compare: ${subject}`;
  return verdict.tone === "plain"
    ? []
    : [{ ...NO_CONTENT, subject, title, verdict, run, gates, facts, warnings: [] }];
}

function viewOf(run: AnyDocument): View {
  const { verdict, ...content } = isLayer(run)
    ? { ...NO_CONTENT, ...sheetOf(run) }
    : { ...contentOf(run), verdict: verdictOf(run) };
  return {
    ...content,
    title: `triggerfit ${run.kind}: ${content.subject}`,
    verdict,
    run,
    gates: (isLayer(run) ? [] : run.gates).toSorted(
      (a, b) =>
        GATE_ORDER.indexOf(a.status) - GATE_ORDER.indexOf(b.status) ||
        Number(isClear(a)) - Number(isClear(b)),
    ),
    facts: factsOf(run, content),
    warnings: run.warnings,
  };
}

function contentOf(run: RunDocument): Content {
  if (run.kind === "eval") return evalContent(run);
  if (run.kind === "compare") return compareContent(run);
  return run.all ? optimizeAllContent(run) : optimizeContent(run);
}

function factsOf(run: AnyDocument, { cases }: Content): View["facts"] {
  const { agent, usage, id, status, stoppedBy } = run;
  const identity = status === "complete" ? id : `${id} (${[status, stoppedBy].filter(Boolean).join(": ")})`;
  if (run.kind === "contract")
    return [
      ["Cost", "none"],
      ["Run", identity],
    ];
  const trials = [
    `${usage.trials} run`,
    usage.cached > 0 && `${usage.cached} from the cache`,
    usage.errors > 0 && `${usage.errors} failed`,
    `${run.settings.runs} a case${isLayer(run) ? " in each arm" : ""}`,
  ];
  const byModel = cases.filter(({ result }) => result.modelLabelled).length;
  const facts: [string, string | false | null][] = [
    ["Agent", agent.name],
    ["Model", agent.model ?? "not named"],
    [
      "Cost",
      usage.costUsd === null
        ? "unknown"
        : usage.costUsd === 0
          ? `none${stoppedBy ? " so far" : ""}`
          : dollars(usage.costUsd),
    ],
    ["Trials", agent.name === OBSERVATIONS ? "recorded elsewhere" : trials.filter(Boolean).join(", ")],
    [
      "Proposer",
      run.kind === "optimize" &&
        providerText(run.proposer) +
          (usage.proposerCalls > 0 ? `, ${plural(usage.proposerCalls, "call")}` : ""),
    ],
    [
      "Baseline",
      run.kind === "eval" &&
        run.bar.baseline &&
        `${run.bar.baseline.id}, on ${providerText(run.bar.baseline.agent)}`,
    ],
    [
      "Judge",
      run.kind === "behavior" &&
        (run.settings.judgeTier === "quick" ? "none" : (run.settings.judgeModel ?? "Claude Code's default")),
    ],
    ["Labels", byModel > 0 && `${byModel} of ${plural(cases.length, "case")} model-labelled`],
    ["Run", identity],
  ];
  return facts.flatMap(([label, text]) => (text ? [[label, text]] : []));
}
