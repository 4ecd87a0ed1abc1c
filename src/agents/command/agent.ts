import { randomUUID } from "node:crypto";
import { execa } from "execa";
import { z } from "zod";
import { FatalAgentError } from "../../core/errors.js";
import { jsonIn, picked } from "../../core/objects.js";
import { namesAndDescriptions } from "../../core/offer.js";
import type { Agent } from "../../core/ports.js";
import { saysItFailed } from "../../core/recorded-failure.js";
import type { Redact } from "../../core/secrets.js";
import { excerpt } from "../../core/text.js";
import type { TrialResult } from "../../core/trial.js";
import { killTree, WINDOWS } from "../../processes/tree.js";
import { fingerprintOf } from "./fingerprint.js";

const MAX_OUTPUT_CHARACTERS = 1_000_000;
/** What a shell exits with when it cannot find or start the program. */
const CANNOT_START = [126, 127];

const TRIAL_VARIABLE = "TRIGGERFIT_TRIAL";
/** After the command has ended, only a helper that got away can hold its pipes for so long. */
const DRAIN_MS = 2000;

const answer = z.object({ loaded: z.array(z.string()) });

interface Program {
  command: string;
  cwd: string;
  /** The PATH that the shell will search. */
  searchPath: string;
  redact: Redact;
}

/** The user's own program, started once a trial. Only `command` meets the shell; cases go by standard input. */
export function commandAgent(program: Program, model: string | null): Agent {
  return {
    name: "command",
    model,
    rehearsal: false,
    paid: false,
    stopsAtTarget: false,
    fingerprint: fingerprintOf(program.command, program.cwd, program.searchPath),
    priceOfTrial: () => null,
    trial:
      ({ query, skills, run }) =>
      ({ signal }) =>
        execute(program, `${JSON.stringify({ query, skills: namesAndDescriptions(skills), run })}\n`, signal),
  };
}

async function execute(
  { command, cwd, redact }: Program,
  input: string,
  signal: AbortSignal,
): Promise<TrialResult> {
  const trial = randomUUID();
  const child = execa(command, {
    shell: true,
    cwd,
    env: { [TRIAL_VARIABLE]: trial },
    // A process group of its own, so that all that it starts can be ended with it.
    detached: !WINDOWS,
    input,
    maxBuffer: MAX_OUTPUT_CHARACTERS,
    reject: false,
  });
  const end = (): void => {
    killTree(child, { variable: `${TRIAL_VARIABLE}=${trial}` });
    // Once more through the event loop, so that a busy moment loses no output.
    setTimeout(() => setImmediate(closePipes), DRAIN_MS).unref();
  };
  const closePipes = (): void => {
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  signal.addEventListener("abort", end);
  child.once("exit", end);
  const result = await child;
  signal.removeEventListener("abort", end);

  if (result.isMaxBuffer)
    throw new Error(`the command printed more than ${MAX_OUTPUT_CHARACTERS} characters`);
  // Keys are hidden before the text is cut, or half of one would get through.
  const said = (): string => (result.stderr ? `: ${excerpt(redact(result.stderr).slice(-300), 300)}` : "");
  if (CANNOT_START.includes(result.exitCode ?? 0)) {
    throw new FatalAgentError(`the agent's command could not be started${said()}. Check --agent-command.`);
  }
  if (result.exitCode !== 0) {
    throw new Error(
      `the command ended with ${result.signal ?? result.code ?? `exit code ${result.exitCode}`}${said()}`,
    );
  }
  const printed = jsonIn(result.stdout.trim());
  const shown = (): string => excerpt(redact(result.stdout), 200);
  if (saysItFailed(Object.entries(picked(printed, ["error", "errors"])), false))
    throw new Error(`the command reported an error: ${shown()}`);
  const { data } = answer.safeParse(printed);
  if (data) return data;
  throw new Error(`expected the command to print {"loaded": ["name"]}, but it printed ${shown()}`);
}
