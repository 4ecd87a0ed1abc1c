// Does the model call the right tool, with the right arguments, and none when it should not?
import type { Chat } from "../../agents/chat/chat.js";
import { queryKey } from "../../core/cases.js";
import { InputError } from "../../core/errors.js";
import {
  type Arm,
  CALL_ASPECTS,
  type CallScores,
  type CallsOfSkill,
  type CallsResult,
  type Skip,
} from "../../core/layer-documents.js";
import { sum } from "../../core/metrics.js";
import { isTooManyUnscored } from "../../core/outcomes.js";
import { OBSERVATIONS } from "../../core/provider-names.js";
import { excerpt, plural } from "../../core/text.js";
import type { Run } from "../../engine/run.js";
import { checked, readTree } from "../../files/data/checked.js";
import { parseJsonLines } from "../../files/data/json.js";
import { shown } from "../../files/paths.js";
import type { SkillFile } from "../../files/skill-file.js";
import { sourceOf } from "../../files/skill-source.js";
import { readText } from "../../files/text-file.js";
import { runBothArms, whyUnscored } from "../both-arms.js";
import { type Found, filesOf, nothingFound, readEach, type Selection } from "../finder.js";
import { liftOverCases, mean, rateOf } from "../lift.js";
import { finishCheck, type PreparedCheck } from "../run.js";
import { prepareLiveSuite } from "./live.js";
import { byAspect, scoreRecorded } from "./score.js";
import { type CallSuite, callSuite, type RecordedCalls, recordedTrial } from "./suite.js";

interface SkillSuite {
  skill: SkillFile;
  file: string;
  suite: CallSuite;
}

type Scored = Omit<CallsOfSkill, "status"> & { suite: CallSuite };

export function prepareRecordedCalls(
  selection: Selection,
  path: string,
  { model, passBar, warn }: { model: string | null; passBar: number; warn(message: string): void },
): PreparedCheck {
  const { found, skipped } = readSuites(selection);
  const recorded = readRecorded(path);
  const queriesOf = (items: readonly { query: string }[]): Set<string> =>
    new Set(items.map(({ query }) => queryKey(query)));
  const [known, tried] = [queriesOf(found.flatMap(({ suite }) => suite.cases)), queriesOf(recorded)];
  const unmatched = [...tried].filter((query) => !known.has(query));
  if (unmatched.length === tried.size)
    throw new InputError(
      `${shown(path)} has no trial of any case. Give each line a case's query, word for word.`,
    );
  if (unmatched[0])
    warn(
      `${shown(path)}: no case has the query ${excerpt(unmatched[0])}${unmatched.length > 1 ? ` or ${plural(unmatched.length - 1, "other")}` : ""}, so that is not scored.`,
    );

  const skills = found.flatMap(({ skill: { name }, file, suite }): Scored[] => {
    if (!suite.cases.some(({ query }) => tried.has(queryKey(query)))) {
      skipped.push({ skill: name, name, reason: "none of the skill's cases was recorded" });
      return [];
    }
    const scores = scoreRecorded(suite, recorded);
    for (const { query } of scores.cases.filter(({ runs }) => runs === 0))
      skipped.push({
        skill: name,
        name: query,
        reason: tried.has(queryKey(query)) ? "its recorded trials failed" : "it was not recorded",
      });
    return [{ name, file, suite, with: scores, without: null, lift: null, triggerRate: null }];
  });
  return {
    agent: { name: OBSERVATIONS, model },
    plan: null,
    perform: async (run) => buildResult(run, skills, skipped, { runs: null, passBar }),
  };
}

export function prepareLiveCalls(
  selection: Selection,
  chat: Chat,
  { runs, passBar, seconds }: { runs: number; passBar: number; seconds: number },
): PreparedCheck {
  const { found, skipped } = readSuites(selection);
  const suites = found.map((one) => {
    const skill = { ...one.skill, source: sourceOf(one.skill, selection.finder.plugins) };
    return { ...one, ...prepareLiveSuite(chat, skill, one.suite, { file: one.file, seconds }) };
  });
  const pairedCases = suites.flatMap((one) => one.pairedCases);
  const likelyCostUsd = chat.connection.price && runs * sum(suites.map((one) => one.likelyCostUsd ?? 0));
  return {
    agent: { name: chat.name, model: chat.connection.model },
    plan: {
      cases: pairedCases.length,
      trials: 2 * runs * pairedCases.length,
      likelyCostUsd,
      ...chat.standing,
      skipped,
    },
    async perform(run) {
      const all = await runBothArms(run, "calls", pairedCases);
      const unscored: Skip[] = [];
      const skills = suites.map(({ skill: { name }, file, suite }): Scored => {
        const tried = all.splice(0, suite.cases.length).flatMap((arms, index) => {
          const [query, reason] = [suite.cases[index]?.query as string, whyUnscored(arms, runs)];
          if (reason) unscored.push({ skill: name, name: query, reason });
          return reason ? [] : { query, arms };
        });
        const scoresIn = (arm: Arm): CallScores =>
          scoreRecorded(
            suite,
            tried.flatMap(({ query, arms }) => arms[arm].results.map(({ calls }) => ({ query, calls }))),
          );
        const [withSkill, without] = [scoresIn("with"), scoresIn("without")];
        const triggerRate = rateOf(
          tried.map(({ arms }) => mean(arms.with.results.map(({ fired }) => Number(fired)))),
        );
        return {
          name,
          file,
          suite,
          with: withSkill,
          without,
          lift: liftsOf(withSkill, without),
          triggerRate,
        };
      });
      return buildResult(run, skills, [...unscored, ...skipped], { runs, passBar });
    },
  };
}

function readSuites(selection: Selection): Found<SkillSuite> {
  const { found, skipped } = filesOf(selection, "calls");
  if (found.length === 0) throw nothingFound(selection, "cases of tool calls", "a calls.yaml", skipped);
  return {
    skipped,
    found: readEach(found, (one) => ({
      ...one,
      suite: checked(callSuite, readTree(one.path), shown(one.path)),
    })),
  };
}

function readRecorded(path: string): RecordedCalls[] {
  const tree = parseJsonLines(readText(path), shown(path));
  return (tree.items ?? [tree]).map((line) => checked(recordedTrial, line, shown(path)));
}

/** Each is over the cases that have that aspect in both arms. */
function liftsOf(withSkill: CallScores, without: CallScores): CallsOfSkill["lift"] {
  return byAspect((aspect) =>
    liftOverCases(
      withSkill.cases.flatMap(({ [aspect]: share }, index) => {
        const other = without.cases[index]?.[aspect] ?? null;
        return share === null || other === null ? [] : share - other;
      }),
    ),
  );
}

function buildResult(
  run: Run,
  scored: readonly Scored[],
  skipped: Skip[],
  settings: CallsResult["settings"],
): CallsResult {
  const skills = scored.map(({ suite, ...skill }): CallsOfSkill => {
    const { cases, unscored } = skill.with;
    const lacksAScore = suite.cases.some(
      ({ expect }) => skill.with[expect ? "selection" : "refusal"] === null,
    );
    const isUnderBar = CALL_ASPECTS.some((aspect) => (skill.with[aspect]?.value ?? 1) < settings.passBar);
    return {
      ...skill,
      status:
        lacksAScore || isTooManyUnscored(unscored, cases.length) ? "unscored" : isUnderBar ? "fail" : "pass",
    };
  });
  const sizeOf = (status: string): number => skills.filter((skill) => skill.status === status).length;
  const header = finishCheck(run, {
    anyScored: skills.some((skill) => skill.with.unscored < skill.with.cases.length),
    hasTooManyUnscored: sizeOf("unscored") > 0,
    failed: sizeOf("fail") > 0,
    skipped,
  });
  return { ...header, kind: "calls", settings, skills };
}
