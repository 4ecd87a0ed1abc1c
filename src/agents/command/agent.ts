import { execa, execaSync } from "execa";
import { z } from "zod";
import { FatalAgentError } from "../../core/errors.js";
import type { Agent } from "../../core/ports.js";
import { excerpt } from "../../core/text.js";

const MAX_OUTPUT_CHARACTERS = 1_000_000;
/** What a shell exits with when it cannot find or start the program. */
const CANNOT_START = [126, 127];
const WINDOWS = process.platform === "win32";

const answer = z.object({ loaded: z.array(z.string()) });

/** The user's own program, started once a trial. Only `command` meets the shell; cases go by standard input. */
export function commandAgent(command: string, model: string | null): Agent {
  return {
    name: "command",
    model,
    rehearsal: false,
    async trial({ query, skills, run, signal }) {
      const child = execa(command, {
        shell: true,
        // A process group of its own, so that all that it starts can be ended with it.
        detached: !WINDOWS,
        input: `${JSON.stringify({ query, skills, run })}\n`,
        maxBuffer: MAX_OUTPUT_CHARACTERS,
        reject: false,
      });
      const end = (): void => killTree(child.pid);
      signal.addEventListener("abort", end);
      child.once("exit", end);
      const result = await child;
      signal.removeEventListener("abort", end);

      if (result.isMaxBuffer)
        throw new Error(`the command printed more than ${MAX_OUTPUT_CHARACTERS} characters`);
      const said = result.stderr ? `: ${excerpt(result.stderr.slice(-300), 300)}` : "";
      if (CANNOT_START.includes(result.exitCode ?? 0)) {
        throw new FatalAgentError(`the agent's command could not be started${said}. Check --agent-command.`);
      }
      if (result.exitCode !== 0) {
        throw new Error(
          `the command ended with ${result.signal ?? result.code ?? `exit code ${result.exitCode}`}${said}`,
        );
      }
      return loadedIn(result.stdout);
    },
  };
}

function loadedIn(output: string): string[] {
  try {
    return answer.parse(JSON.parse(output.trim())).loaded;
  } catch {
    throw new Error(
      `expected the command to print {"loaded": ["name"]}, but it printed ${excerpt(output, 200)}`,
    );
  }
}

function killTree(pid: number | undefined): void {
  if (pid === undefined) return;
  try {
    if (WINDOWS) execaSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}
