// Prepares a case: its files, its checks and the reasons to skip it. Nothing here costs money.
import type { StagedSkill } from "../../agents/harness/adapter.js";
import type { Harness } from "../../agents/harness/harness.js";
import { ARMS, type Arm, type JUDGE_TIERS } from "../../core/layer-documents.js";
import { digestOfEntries, type Entries } from "../../files/folder-copy.js";
import type { Plugins } from "../../files/plugins.js";
import type { SkillFile } from "../../files/skill-file.js";
import { sourceOf } from "../../files/skill-source.js";
import { cautionsOn } from "./cautions.js";
import type { Copies } from "./copies.js";
import type { Invocation } from "./plugin-eval.js";
import { type Offered, probe } from "./probe.js";
import { caseEntries, needsScaffold } from "./stage-case.js";
import { type Task, WRITING_TOOLS } from "./task.js";
import { type Vetted, vetted } from "./vetting.js";

const PROBE = {
  prompt: "Say OK.",
  graders: [{ type: "regex", pattern: "OK", match: "contains", weight: 1 } as const],
};

export interface Settings {
  runs: number;
  passBar: number;
  judgeTier: (typeof JUDGE_TIERS)[number];
  judgeModel?: string | undefined;
  allowTools: string[];
  scaffold: boolean;
  /** These override each case's own values. */
  model?: string | undefined;
  maxTurns?: number | undefined;
  timeout?: number | undefined;
}

export interface Prepared {
  task: Task;
  checks: Vetted[];
  /** Why the case is not run, or null if it is. */
  skipped: string | null;
  skills: StagedSkill[];
  tools: string[];
  arms: Record<Arm, Invocation & { prompt: string }>;
  /** Everything that its results depend on, for the cache key. */
  setUp: unknown;
}

interface Workshop {
  harness: Harness;
  copies: Copies;
  plugins: Plugins;
  settings: Settings;
  /** The user's default model, for a case that names none. */
  usualModel: string | null;
  signal: AbortSignal;
  warn(message: string): void;
}

/** Cases that have the same plugin, mocks and tools share one probe. */
export function preparer({
  harness,
  copies,
  plugins,
  settings,
  usualModel,
  signal,
  warn,
}: Workshop): (task: Task) => Promise<Prepared> {
  const { judgeModel, allowTools, maxTurns, timeout } = settings;
  const probes = new Map<string, Promise<Offered>>();

  return async (given) => {
    const execution = {
      ...given.execution,
      ...(maxTurns && { max_turns: maxTurns }),
      ...(timeout && { timeout_seconds: Math.ceil(timeout) }),
    };
    const task = { ...given, execution };
    const {
      file,
      skills: [skill],
    } = task;
    const [plugin, mocks, files] = [copies.pluginOf(skill), copies.mocksOf(task), copies.filesOf(task)];
    const wanted = execution.allowed_tools;
    const grants = [...new Set([...allowTools, ...WRITING_TOOLS.filter((tool) => wanted.includes(tool))])];
    const model =
      settings.model === undefined && "model" in execution ? undefined : (usualModel ?? settings.model);
    const invocationOf = (entries: Entries, scaffold: boolean): Invocation => ({
      entries,
      model,
      judgeModel,
      grants,
      scaffold,
    });

    const bare = {
      path: task.path,
      inputs: [],
      context: {},
      execution: { allowed_tools: wanted, max_turns: 1 },
    };
    const key = JSON.stringify([skill.path, digestOfEntries(mocks), wanted]);
    const inert = [...plugin.entries.inert, ...mocks, ...caseEntries(bare, PROBE.prompt, PROBE.graders)];
    const probing = probes.get(key) ?? probe(harness, invocationOf(inert, false), file, signal);
    probes.set(key, probing);
    const { tools, commands } = await probing;

    const means = { tools, task, hasHooks: plugin.hasHooks, hasJudge: settings.judgeTier === "full" };
    const checks = task.checks.map((check) => vetted(check, means));
    for (const caution of cautionsOn(task, checks, tools)) warn(caution);
    if (task.unusable) warn(`${file}: ${task.name} is skipped, since ${task.unusable}.`);
    if (plugin.hasHooks) warn(`The hooks of ${plugin.name} run in both arms, outside the sandbox.`);

    // To make a command of a folder's name, Claude Code may replace some of its characters with hyphens.
    const calledAs = (one: SkillFile): string => {
      const folder = plugin.folderOf(one);
      return (
        [folder, folder.replace(/[^\w-]/g, "-"), one.name].find((name) =>
          commands.includes(`${plugin.name}:${name}`),
        ) ?? folder
      );
    };
    const command = `${plugin.name}:${calledAs(skill)}`;
    const reasons = [
      task.unusable,
      task.loadsSkill &&
        !commands.includes(command) &&
        `Claude Code has no command /${command}: see if the skill is user-invocable`,
      task.context.scaffold_script && !settings.scaffold && "its scaffold_script runs only with --scaffold",
      checks.length === 0 && "it has no check",
      checks.every(({ skipped }) => skipped !== null) && "all of its checks are skipped",
    ];
    const graders = checks.flatMap(({ grader, isRun }) => (isRun ? grader : []));
    const armOf = (arm: Arm): Prepared["arms"][Arm] => {
      const prompt = arm === "with" && task.loadsSkill ? `/${command} ${task.prompt}` : task.prompt;
      return {
        ...invocationOf(
          [...plugin.entries[arm], ...mocks, ...files, ...caseEntries(task, prompt, graders)],
          needsScaffold(task),
        ),
        prompt,
      };
    };
    const arms = { with: armOf("with"), without: armOf("without") };
    return {
      task,
      checks,
      skipped: reasons.find((reason) => typeof reason === "string") ?? null,
      skills: task.skills.map((one) => ({
        ...one,
        source: { ...sourceOf(one, plugins), plugin: plugin.name, folder: calledAs(one) },
      })),
      tools,
      arms,
      setUp: [file, ARMS.map((arm) => ({ ...arms[arm], entries: digestOfEntries(arms[arm].entries) }))],
    };
  };
}
