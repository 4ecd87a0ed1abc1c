// The result of `route`.

import type { RouteFields } from "../../core/schema/route.js";
import { groupBy } from "../../util/group-by.js";
import { firstNames, formatApartFrom, formatProvider, plural } from "../../util/text.js";
import { formatPlace } from "../model/content/rivals.js";
import { PREVIEW_NOTICE } from "../model/format/preview.js";
import { formatTrace } from "../model/format/traces.js";
import { cutList, renderList } from "./screen.js";
import { renderTable } from "./tables.js";
import {
  joinSections,
  renderConclusion,
  renderParagraph,
  renderTitledList,
  type Terminal,
} from "./terminal.js";

const MAX_NAMES = 4;

export function renderRoutes(terminal: Terminal, routes: readonly RouteFields[]): string {
  return joinSections(...routes.map((route) => renderRoute(terminal, route, routes.length > 1)));
}

function renderRoute(terminal: Terminal, route: RouteFields, namesAgent: boolean): string {
  const answer = `${namesAgent ? `On ${formatProvider(route.agent)}: ` : ""}${describeLoads(route)}`;
  const notice = route.rehearsal ? [terminal.paint("yellow", renderParagraph(terminal, PREVIEW_NOTICE))] : [];
  return joinSections(
    [renderConclusion(terminal, answer), ...notice].join("\n"),
    renderPlaces(terminal, route),
    renderRanking(terminal, route),
    renderOtherTrials(terminal, route),
  );
}

function describeLoads({ skill, skills, trials, unscored, rehearsal }: RouteFields): string {
  if (trials.length === 0) return "No result: no trial could be scored.";
  // The local agent always answers the same, so it has one trial.
  const often = (count: number): string =>
    rehearsal ? "" : ` in ${count} of ${plural(trials.length, "trial")}`;
  const own = skills.find(({ name }) => name === skill);
  const others = skills.filter((one) => one !== own).map((one) => `${one.name} loaded${often(one.trials)}`);
  const inAny = rehearsal
    ? ""
    : trials.length > 1
      ? ` in any of ${trials.length} trials`
      : " in the only trial";
  return [
    skill !== null && (own ? `${skill} loaded${often(own.trials)}.` : `${skill} did not load${inAny}.`),
    others.length > 0 && `${firstNames(others, MAX_NAMES)}.`,
    skills.length === 0 && (skill === null ? `No skill loaded${inAny}.` : "Nor did any other skill."),
    unscored > 0 && `${plural(unscored, "more trial")} failed or never ran.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function renderPlaces(terminal: Terminal, { skills, agent }: RouteFields): string | null {
  const lines = renderList(
    terminal,
    skills,
    ({ name, path, scope, plugin, builtIn }) => {
      const place = path ?? (builtIn ? `one of ${agent.name}'s own skills` : "not a skill that was on offer");
      return renderParagraph(
        terminal,
        `${name}${scope ? `, ${formatPlace({ scope, plugin })}` : ""}: ${place}`,
        "  ",
      );
    },
    { noun: "skill", least: 1 },
  );
  return renderTitledList(terminal, skills.length > 1 ? "Where they live" : "Where it lives", lines);
}

function renderRanking(terminal: Terminal, route: RouteFields): string | null {
  const { ranking, floor, unranked, skill, loaded } = route;
  if (!ranking?.[0]) return null;
  const [best, second] = ranking;
  const { shown } = cutList(terminal, ranking, { noun: "skill", least: 2 });
  const rows = [...ranking.entries()]
    .filter(([, one]) => shown.includes(one) || one.name === skill)
    .map(([index, { name, score, bar }]) => [
      `${index + 1}. ${name}`,
      formatApartFrom(bar, score),
      formatApartFrom(score, bar),
    ]);
  const notes = [
    loaded.length === 0 &&
      (second && best.score >= (floor ?? 0)
        ? `${best.name} is not far enough ahead of ${second.name}.`
        : "No description is near enough to the request."),
    "A skill loads if its score reaches its bar, which rises with the best other score.",
    rows.length < ranking.length && `--verbose shows ${plural(ranking.length - rows.length, "more skill")}.`,
    unranked > 0 &&
      `To save time, ${plural(unranked, "unlikely skill")} got no score. --exhaustive scores all, as eval does.`,
  ];
  return renderTitledList(terminal, "Ranking", [
    renderTable(terminal, ["Skill", "Score", "Bar for loading"], rows),
    ...notes.flatMap((text) => (text ? renderParagraph(terminal, text, "  ") : [])),
  ]);
}

/** The trials without the skill that was asked about, or without any. Those that went alike are shown once. */
function renderOtherTrials(terminal: Terminal, route: RouteFields): string | null {
  const { skill, trials } = route;
  const traces = trials.flatMap((loaded, index) =>
    (skill === null ? loaded.length > 0 : loaded.includes(skill))
      ? []
      : formatTrace(route, index, !terminal.verbose) || [],
  );
  const lines = renderList(
    terminal,
    [...groupBy(traces, (trace) => trace)].sort(([, a], [, b]) => b.length - a.length),
    ([trace, alike]) => renderParagraph(terminal, trace, `  ${plural(alike.length, "trial")}: `),
    { noun: "trace", least: 1 },
  );
  return renderTitledList(terminal, "What the agent did instead", lines);
}
