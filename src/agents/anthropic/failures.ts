import { APIConnectionError, APIError } from "@anthropic-ai/sdk";
import { BusyError, FatalAgentError, messageOf, TransientError, UsageLimitError } from "../../core/errors.js";
import type { Redact } from "../../core/secrets.js";

const BUSY = [429, 529];
const CURES: Record<number, string> = {
  401: "Check ANTHROPIC_API_KEY.",
  403: "Check that the key may use this model.",
  404: "Check the model's name and the base URL.",
};
/** These come as a 400 or a 429, but no wait of ours will end them. */
const EMPTY_BALANCE = /credit balance/i;
const SPEND_LIMIT = /enforced_spend_limit_reached|specified (?:workspace )?API usage limits/i;

const NEVER_CONNECTED =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:NET|HOST)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** Sorts an error of the SDK by what the run should do about it. */
export function explained(error: unknown, redact: Redact): Error {
  const text = redact(messageOf(error)).slice(0, 400);
  if (error instanceof APIConnectionError) {
    return new TransientError(
      `the Anthropic API could not be reached (${text}) Check the network and the base URL.`,
    );
  }
  if (!(error instanceof APIError)) return new Error(`the request to the Anthropic API failed: ${text}`);

  const { status = 0, headers } = error as APIError;
  const answered = `the Anthropic API answered ${text}`;
  const body = JSON.stringify(error.error ?? "");
  if (status === 402 || EMPTY_BALANCE.test(body))
    return new UsageLimitError(`${answered} Top up the account's balance.`);
  if (SPEND_LIMIT.test(body))
    return new UsageLimitError(`${answered} Raise the account's limit, or wait for it.`);
  if (CURES[status]) return new FatalAgentError(`${answered} ${CURES[status]}`);
  if (BUSY.includes(status)) return new BusyError(answered, waitIn(headers));
  return status >= 500 || status === 408 || status === 409
    ? new TransientError(answered)
    : new Error(answered);
}

/** Whether the server turned the request down, or never got it, so that nothing is billed. */
export function isUnbilled(error: unknown): boolean {
  if (error instanceof APIError && error.status !== undefined) return true;
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (NEVER_CONNECTED.test(String((cause as NodeJS.ErrnoException).code))) return true;
  }
  return false;
}

/** In milliseconds. `retry-after` holds seconds or a date. */
function waitIn(headers: Headers | undefined): number | null {
  const after = headers?.get("retry-after") ?? "";
  const waits = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    after.trim() === "" ? Number.NaN : Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? null : Math.max(0, wait);
}
