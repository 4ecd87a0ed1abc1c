// Finds out which tools and commands a trial will have.
// Only a real session reports them, so one is started against our own dummy server, which costs nothing.
import type { RequestListener } from "node:http";
import { withDummyServer } from "../../agents/harness/dummy-server.js";
import type { Harness } from "../../agents/harness/harness.js";
import { inTime } from "../../agents/harness/inspection.js";
import { InputError } from "../../core/errors.js";
import { type Invocation, pluginEval } from "./plugin-eval.js";
import { type Transcript, transcriptOf } from "./transcript.js";

export type Offered = NonNullable<Transcript["offered"]>;

const refuse: RequestListener = (request, response) => {
  request.resume().on("end", () => response.writeHead(400, { "x-should-retry": "false" }).end("{}"));
};

/** `file` names a case with this set-up, for the error message. */
export async function probe(
  harness: Harness,
  invocation: Invocation,
  file: string,
  signal: AbortSignal,
): Promise<Offered> {
  const evaluated = await withDummyServer(refuse, (server) =>
    inTime(harness, signal, (limited) =>
      pluginEval(harness, { ...invocation, server: { ...server, withoutLogin: true } }, limited),
    ),
  );
  const offered = evaluated instanceof Error ? null : transcriptOf(harness, evaluated.trace, "", []).offered;
  if (offered) return offered;
  const cause =
    evaluated instanceof Error
      ? evaluated.message
      : harness.setting.redact(evaluated.error ?? "it gave no reason");
  throw new InputError(
    `${file}: claude plugin eval cannot run this case, so nothing was spent. It needs Claude Code 2.1.269 or later.\n${cause}`,
  );
}
