// Finds out which tools and commands a trial will have.
// Only a real session reports them, so one is started against our own dummy server, which costs nothing.
import type { RequestListener } from "node:http";
import { withDummyServer } from "../../agents/harness/dummy-server.js";
import type { Harness } from "../../agents/harness/harness.js";
import { withStartupTimeout } from "../../agents/harness/inspection.js";
import { InputError } from "../../core/errors.js";
import { type PluginEvalRequest, runPluginEval } from "./plugin-eval.js";
import { parseTranscript, type TrialTranscript } from "./transcript.js";

export type SessionFeatures = NonNullable<TrialTranscript["offered"]>;

const refuse: RequestListener = (request, response) => {
  request.resume().on("end", () => response.writeHead(400, { "x-should-retry": "false" }).end("{}"));
};

/** `file` names a case with this set-up, for the error message. */
export async function probeSession(
  harness: Harness,
  evalRequest: PluginEvalRequest,
  file: string,
  signal: AbortSignal,
): Promise<SessionFeatures> {
  const output = await withDummyServer(refuse, (server) =>
    withStartupTimeout(harness, signal, (limited) =>
      runPluginEval(harness, { ...evalRequest, server: { ...server, withoutLogin: true } }, limited),
    ),
  );
  const offered = output instanceof Error ? null : parseTranscript(harness, output.trace, "", []).offered;
  if (offered) return offered;
  const cause =
    output instanceof Error ? output.message : harness.options.redact(output.error ?? "it gave no reason");
  throw new InputError(
    `${file}: claude plugin eval cannot run this case, so nothing was spent. It needs Claude Code 2.1.269 or later.\n${cause}`,
  );
}
