import { join } from "node:path";
import { FatalAgentError, messageOf } from "../../core/errors.js";
import type { ReplicaContents } from "../../core/skills/replica.js";
import type { Fixture } from "../../core/skills/source.js";
import { inPrivateFolder } from "../../io/process/private-folder.js";
import { type OutputListener, type ProcessExit, runProcess } from "../../io/process/run.js";
import { tryParseJson } from "../../util/objects.js";
import type { Redact } from "../../util/secrets.js";
import { excerpt } from "../../util/text.js";
import {
  type Adapter,
  type AgentEvent,
  type Launch,
  PROJECT,
  type SessionSetup,
  type StagedSkill,
} from "./adapter.js";
import { confineToFolder, withoutUserSettings } from "./environment.js";
import { Replica } from "./replica.js";
import { stageFolder } from "./staging.js";

const POLL_MS = 50;
/** Codex prints a megabyte about its models. */
const MAX_OUTPUT_CHARACTERS = 10_000_000;

export interface HarnessOptions {
  command: readonly [string, ...string[]];
  model: string | undefined;
  baseUrl: string | undefined;
  /** `baseUrl`, or else the server that the program's own environment variable names. */
  server: string | undefined;
  maxTurns: number;
  fixture: Fixture | null;
  /** The user's own, with --installed on Claude Code. */
  skillOverrides?: SessionSetup["skillOverrides"];
  /** A skill's SKILL.md, with the description that it is offered under. */
  textOf(skill: StagedSkill): string;
  redact: Redact;
}

export type SessionOverrides = Partial<
  Pick<SessionSetup, "skills" | "target" | "model" | "server" | "system">
> & { replica?: ReplicaContents };

/** Starts an agent's program in a private folder, and clears up after it. */
export class Harness {
  constructor(
    readonly adapter: Adapter,
    readonly options: HarnessOptions,
  ) {}

  /** Runs the program on `query`, and emits its output as events, until it ends or one of `until` aborts. */
  session(
    overrides: SessionOverrides,
    query: string,
    onEvent: (event: AgentEvent) => void,
    until: readonly AbortSignal[],
  ): Promise<ProcessExit> {
    return inPrivateFolder(async (root) => {
      const reader = this.adapter.reader(query, { root, skills: overrides.skills ?? [] });
      const emit = (events: AgentEvent[] = []): void => {
        for (const event of [...(reader.poll?.() ?? []), ...events]) onEvent(event);
      };
      const onLine: OutputListener["onLine"] = (line, stream) => {
        if (stream === "error") emit(reader.errorLine?.(line));
        // A failed parse is slow, and a program may print other lines without end.
        else if (line.includes("{")) emit(reader.event(tryParseJson(line)));
      };
      const timer = reader.poll && setInterval(emit, POLL_MS);
      return this.run(root, overrides, null, query, { onLine, until }).finally(() => clearInterval(timer));
    });
  }

  /** All that it prints for other arguments, such as `--version`. */
  async ask(args: string[], signal: AbortSignal): Promise<string> {
    const lines = { out: [] as string[], error: [] as string[] };
    const enough = new AbortController();
    let length = 0;
    const onLine: OutputListener["onLine"] = (line, stream) => {
      lines[stream].push(line);
      length += line.length + 1;
      if (length > MAX_OUTPUT_CHARACTERS) enough.abort();
    };
    const listener = { onLine, until: [signal, enough.signal] };
    await inPrivateFolder((root) => this.run(root, {}, args, "", listener));
    signal.throwIfAborted();
    return [...lines.out, ...lines.error].join("\n");
  }

  /** For a program that ended before its outcome was known. */
  earlyEnd({ status, stderrTail }: ProcessExit): Error {
    const last = stderrTail && `: ${excerpt(this.options.redact(stderrTail).slice(-300), 300)}`;
    return new Error(`${this.adapter.displayName} ended without a result (${status})${last}`);
  }

  /** Runs the program in a private folder that the caller has made. `otherArgs` replace a session's arguments. */
  async run(
    root: string,
    overrides: SessionOverrides,
    otherArgs: string[] | null,
    input: string,
    listener: OutputListener,
  ): Promise<ProcessExit> {
    const { command, fixture } = this.options;
    const replica = overrides.replica && new Replica(root, overrides.replica);
    const launch = this.#launch(root, overrides, replica);
    try {
      await replica?.write();
      await stageFolder(root, launch, overrides.skills ? fixture : null);
    } catch (error) {
      throw new FatalAgentError(`a trial's folder could not be filled (${messageOf(error)}). Check TMPDIR.`);
    }
    const cwd = replica?.cwd ?? join(root, PROJECT);
    const env = confineToFolder(launch.env, root, cwd);
    const start = { root, input, cwd, env: otherArgs ? env : withoutUserSettings(env, root) };
    const exit = await runProcess(
      { ...start, command: [...command, ...(otherArgs ?? launch.args)], loginLocks: launch.loginLocks ?? [] },
      listener,
    );
    if (exit.startError === null) return exit;
    throw new FatalAgentError(
      `${command[0]} could not be started (${exit.startError}). Install ${this.adapter.displayName} (npm install -g ${this.adapter.npmPackage}), or give its path with --agent-command.`,
    );
  }

  #launch(root: string, overrides: SessionOverrides, replica: Replica | undefined): Launch {
    const { model, baseUrl, maxTurns, skillOverrides, textOf } = this.options;
    const server = baseUrl === undefined ? null : { url: baseUrl, isDummy: false };
    const setup: SessionSetup = {
      root,
      skills: [],
      target: null,
      system: null,
      model,
      maxTurns,
      skillOverrides,
      server,
      ...overrides,
    };
    const launch = replica ? this.adapter.launchInReplica(setup, replica) : this.adapter.launch(setup);
    // Only these two files go in: a skill's folder may also hold its cases, and scripts.
    const skillFiles = setup.skills.flatMap((skill) => {
      const [place, { codexPolicy }] = [this.adapter.placeOf(skill), skill.source];
      return [
        [`${place}/SKILL.md`, textOf(skill)],
        ...(codexPolicy ? [[`${place}/agents/openai.yaml`, codexPolicy]] : []),
      ];
    });
    // A proxy would not find our server.
    const direct = [launch.env.NO_PROXY ?? launch.env.no_proxy, "127.0.0.1"].filter(Boolean).join();
    const env = { ...launch.env, ...(setup.server?.isDummy && { NO_PROXY: direct, no_proxy: direct }) };
    return { ...launch, env, files: { ...launch.files, ...Object.fromEntries(skillFiles) } };
  }
}
