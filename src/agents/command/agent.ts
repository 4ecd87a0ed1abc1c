import { z } from "zod";
import { FatalAgentError } from "../../core/errors.js";
import type { Agent } from "../../core/ports.js";
import type { TrialResult } from "../../core/schema/trial.js";
import { isRecordedFailure } from "../../core/scoring/recorded-failure.js";
import { namesAndDescriptions } from "../../core/skills/offer.js";
import type { Environment } from "../../io/environment.js";
import { searchPathOf } from "../../io/process/find-program.js";
import { collectOutput } from "../../io/process/run.js";
import { pick, tryParseJson } from "../../util/objects.js";
import type { Redact } from "../../util/secrets.js";
import { excerpt } from "../../util/text.js";
import { fingerprintOf } from "./fingerprint.js";

const MAX_OUTPUT_CHARACTERS = 1_000_000;
/** What a shell exits with when it cannot find or start the program. */
const CANNOT_START = [126, 127];

const answer = z.object({ loaded: z.array(z.string()) });

interface CommandOptions {
  command: string;
  cwd: string;
  env: Environment;
  redact: Redact;
}

/** The user's own program, started once a trial. Only `command` meets the shell; cases go by standard input. */
export function commandAgent(program: CommandOptions, model: string | null): Agent {
  return {
    name: "command",
    model,
    rehearsal: false,
    paid: false,
    stopsAtTarget: false,
    fingerprint: fingerprintOf(program.command, program.cwd, searchPathOf(program.env)),
    priceOfTrial: () => null,
    trial:
      ({ query, skills, run }) =>
      ({ signal }) =>
        runCommand(
          program,
          `${JSON.stringify({ query, skills: namesAndDescriptions(skills), run })}\n`,
          signal,
        ),
  };
}

async function runCommand(
  { command, cwd, env, redact }: CommandOptions,
  input: string,
  signal: AbortSignal,
): Promise<TrialResult> {
  const result = await collectOutput(
    {
      command: { shell: command },
      cwd,
      env,
      input,
      markerVariable: "TRIGGERFIT_TRIAL",
      maxOutputCharacters: MAX_OUTPUT_CHARACTERS,
    },
    signal,
  );
  if (result.exceeded) throw new Error(`the command printed more than ${MAX_OUTPUT_CHARACTERS} characters`);
  if (result.exitCode !== 0) {
    const stderr = result.stderr.replace(/\n$/, "");
    // Keys are hidden before the text is cut, or half of one would get through.
    const detail = stderr && `: ${excerpt(redact(stderr).slice(-300), 300)}`;
    throw CANNOT_START.includes(result.exitCode ?? 0)
      ? new FatalAgentError(`the agent's command could not be started${detail}. Check --agent-command.`)
      : new Error(`the command ended with ${result.startError ?? result.status}${detail}`);
  }
  const printed = tryParseJson(result.stdout.trim());
  const shown = (): string => excerpt(redact(result.stdout), 200);
  if (isRecordedFailure(Object.entries(pick(printed, ["error", "errors"])), false))
    throw new Error(`the command reported an error: ${shown()}`);
  const { data } = answer.safeParse(printed);
  if (data) return data;
  throw new Error(`expected the command to print {"loaded": ["name"]}, but it printed ${shown()}`);
}
