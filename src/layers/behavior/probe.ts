// Which tools and commands a trial will have. Only a session tells, and one against a server of ours is free.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Harness } from "../../agents/harness/harness.js";
import { inTime } from "../../agents/harness/inspection.js";
import { InputError } from "../../core/errors.js";
import { type Invocation, pluginEval } from "./plugin-eval.js";
import { type Transcript, transcriptOf } from "./transcript.js";

export type Offered = NonNullable<Transcript["offered"]>;

/** `file` is a case that has this set-up. */
export async function probe(
  harness: Harness,
  invocation: Invocation,
  file: string,
  signal: AbortSignal,
): Promise<Offered> {
  const server = createServer((request, response) => {
    request.resume().on("end", () => response.writeHead(400, { "x-should-retry": "false" }).end("{}"));
  });
  try {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const dummy = {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      isDummy: true,
      withoutLogin: true,
    };
    const evaluated = await inTime(harness, signal, (limited) =>
      pluginEval(harness, { ...invocation, server: dummy }, limited),
    );
    const offered =
      evaluated instanceof Error ? null : transcriptOf(harness, evaluated.trace, "", []).offered;
    if (offered) return offered;
    const cause =
      evaluated instanceof Error
        ? evaluated.message
        : harness.setting.redact(evaluated.error ?? "it gave no reason");
    throw new InputError(
      `${file}: claude plugin eval cannot run this case, so nothing was spent. It needs Claude Code 2.1.269 or later.\n${cause}`,
    );
  } finally {
    server.close().closeAllConnections();
  }
}
