// What is shown while a run goes on.
import type { Candidate } from "../core/documents.js";
import type { Plan, RunEvent } from "../core/events.js";
import type { Provider } from "../core/ports.js";
import { plural } from "../core/text.js";
import { rate, shortScore } from "./scores.js";
import { paragraph, printable, type Terminal, wrapped } from "./terminal.js";

const SIBLINGS_NAMED = 8;

export function eventText(terminal: Terminal, event: RunEvent): string | null {
  switch (event.type) {
    case "plan":
      return planText(terminal, event.plan);
    case "baseline":
      return [
        terminal.paint("bold", "Original"),
        `  train       ${shortScore(event.train)}`,
        `  validation  ${shortScore(event.validation)}`,
      ].join("\n");
    case "round":
      return [
        terminal.paint("bold", `Round ${event.round}`),
        ...event.candidates.map((candidate) => candidateText(terminal, candidate)),
        ...(event.candidates.length === 0 ? ["  no candidates"] : []),
      ].join("\n");
    default:
      return null;
  }
}

export function providerText({ name, model }: Provider): string {
  return model ? `${name} (${model})` : name;
}

function planText(terminal: Terminal, { skills, agent, runs, mostTrials, search }: Plan): string {
  const sum = (key: "positives" | "negatives"): number =>
    skills.reduce((total, skill) => total + skill[key], 0);
  const only = skills.length === 1 ? skills[0] : undefined;
  const test = search?.split.test ? `, ${search.split.test} test` : "";
  const rows: [string, string | undefined][] = [
    only ? ["skill", only.name] : ["skills", `${skills.length}, each beside its siblings`],
    ["siblings", only && siblingText(only.siblings)],
    ["cases", `${sum("positives")} that should trigger, ${sum("negatives")} that should not`],
    [
      "split",
      search &&
        `${search.split.train} train, ${search.split.validation} validation${test} (seed ${search.seed})`,
    ],
    ["agent", `${providerText(agent)}, ${plural(runs, "trial")} a case`],
    ["proposer", search && `${providerText(search.proposer)}, at most ${plural(search.rounds, "round")}`],
    ["trials", `at most ${mostTrials}, not counting retries`],
  ];
  const lines = rows.flatMap(([label, text]) =>
    text ? paragraph(terminal, text, `  ${label.padEnd(10)}`) : [],
  );
  return [terminal.paint("bold", "Plan"), ...lines].join("\n");
}

function siblingText(names: readonly string[]): string {
  const more = names.length > SIBLINGS_NAMED ? ` and ${names.length - SIBLINGS_NAMED} more` : "";
  return names.slice(0, SIBLINGS_NAMED).join(", ") + more || "none (add some with --siblings)";
}

function candidateText(terminal: Terminal, { description, kept, reason, train }: Candidate): string {
  const status = kept ? terminal.paint("green", "kept") : terminal.paint("yellow", "dropped");
  const onTrain = train ? ` [train F1 ${rate(train, "f1")}]` : "";
  return [
    wrapped(terminal, `${status}: ${printable(reason)}${onTrain}`, "  "),
    wrapped(terminal, terminal.paint("dim", printable(description)), "    "),
  ].join("\n");
}
