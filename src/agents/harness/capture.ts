// Finds out which skills an agent lists to its model. Its output does not say, but its first request does.
// That request is sent to a server of ours on loopback, so it costs nothing.
import type { RequestListener } from "node:http";
import { text } from "node:stream/consumers";
import { FatalAgentError } from "../../core/errors.js";
import type { ListedSkill } from "../../core/ports.js";
import type { ListingEntry } from "../../core/skills/listing.js";
import { stringsIn, tryParseJson } from "../../util/objects.js";
import type { Adapter, AgentEvent } from "./adapter.js";
import { withDummyServer } from "./dummy-server.js";
import type { Harness, SessionOverrides } from "./harness.js";

const QUERY = "Say hello to the list-7f3a.";
/** Side requests, such as for a title or a choice of model, also hold the query, but offer no tools. */
const OFFERS_TOOLS = /"tools":\s*\[\s*\{/;
const VERSION = /^[\w-]+\/v?(\d+\.\d+\.\d[^\s/]*)/;

export interface CapturedRequest {
  /** All the text of the request. */
  text: string;
  bytes: number;
  model: string | null;
  /** The program's, if the request gives that. */
  version: string | null;
  commands: readonly string[];
}

/** Starts the agent against a server of ours, and ends it at its first request. Gives the error if none came. */
export async function captureRequest(
  harness: Harness,
  overrides: SessionOverrides,
  signal: AbortSignal,
  isLoggedOut = false,
): Promise<CapturedRequest | Error> {
  const capture = await captureOnce(harness, overrides, signal, isLoggedOut);
  // The list can be seen before the user has logged in.
  return capture instanceof FatalAgentError && !isLoggedOut
    ? captureOnce(harness, overrides, signal, true)
    : capture;
}

async function captureOnce(
  harness: Harness,
  overrides: SessionOverrides,
  signal: AbortSignal,
  withoutLogin: boolean,
): Promise<CapturedRequest | Error> {
  const done = new AbortController();
  let [body, userAgent] = ["", ""];
  let model: string | null = null;
  let commands: readonly string[] = [];
  let failure: Error | null = null;
  const onRequest: RequestListener = async (request, response) => {
    const sent = await text(request).catch(() => "");
    if (!sent.includes(QUERY) || !OFFERS_TOOLS.test(sent)) return void response.writeHead(404).end("{}");
    body ||= sent;
    userAgent ||= request.headers["user-agent"] ?? "";
    // The line that names the model was printed before the request, and is read first.
    setImmediate(() => done.abort());
  };
  const onEvent = (event: AgentEvent): void => {
    if (event.type === "model") [model, commands] = [event.name, event.commands ?? []];
    if (event.type === "failure") failure = event.error;
    // An answer means that the agent went to another server, and each further turn would be paid for.
    if (!["model", "skill", "unseen"].includes(event.type)) done.abort();
  };
  const exit = await withDummyServer(onRequest, (server) =>
    harness.session({ ...overrides, server: { ...server, withoutLogin } }, QUERY, onEvent, [
      signal,
      done.signal,
    ]),
  );
  if (!body)
    return (
      failure ??
      (done.signal.aborted
        ? new Error("one request went to the real model, since a setting overrides the base URL")
        : harness.earlyEnd(exit))
    );
  const request = tryParseJson(body) as { model?: unknown } | null;
  model ??= typeof request?.model === "string" ? request.model : null;
  const all = stringsIn(request).join("\n");
  const version = (harness.adapter.versionInRequest?.exec(all) ?? VERSION.exec(userAgent))?.[1] ?? null;
  return { text: all, bytes: Buffer.byteLength(body), model, version, commands };
}

/** The request's list of skills. `skills` are some that may be in it. */
export function entriesIn(
  adapter: Adapter,
  capture: CapturedRequest | Error,
  skills: readonly ListedSkill[],
): ListingEntry[] | Error {
  if (capture instanceof Error) return capture;
  const entries = adapter.parseListing(capture.text);
  return entries.length === 0 && skills.some(({ description }) => capture.text.includes(description))
    ? new Error(`this version of ${adapter.displayName} lists skills in a form that triggerfit does not know`)
    : entries;
}
