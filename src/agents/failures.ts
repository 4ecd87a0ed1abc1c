// A model server's errors, sorted by what the run should do about them.
import { BusyError, FatalAgentError, TransientError, UsageLimitError } from "../core/errors.js";

export const BUSY = [429, 529];
/** These come as a 400 or a 429, but no wait of ours will end them. */
const EMPTY_BALANCE = /credit balance|insufficient_quota/i;
const SPEND_LIMIT = /enforced_spend_limit_reached|specified (?:workspace )?API usage limits/i;

const NEVER_CONNECTED =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:NET|HOST)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** The API marks the reply as the model's refusal. That is an answer only where a refusal is scored. */
export class DeclinedError extends Error {
  constructor() {
    super("the model refused the request");
  }
}

export interface Refusal {
  status: number;
  /** Who answered what, with no key in it. */
  message: string;
  /** What to do about a 401. */
  loginCure: string;
  body?: string;
  header?: (name: string) => string | null | undefined;
}

export function refusalError({ status, message, loginCure, body = message, header }: Refusal): Error {
  if (status === 402 || EMPTY_BALANCE.test(body))
    return new UsageLimitError(`${message} Top up the account's balance.`);
  if (SPEND_LIMIT.test(body))
    return new UsageLimitError(`${message} Raise the account's limit, or wait for it.`);
  const cure = {
    401: loginCure,
    403: "Check that the account may use this model.",
    404: "Check the model's name and the base URL.",
  }[status];
  if (cure) return new FatalAgentError(`${message} ${cure}`);
  if (BUSY.includes(status)) return new BusyError(message, header ? waitIn(header) : null);
  return status >= 500 || status === 408 || status === 409 ? new TransientError(message) : new Error(message);
}

export function unreachableError(server: string, cause: string): Error {
  return new TransientError(`${server} could not be reached (${cause}) Check the network and the base URL.`);
}

/** Whether the server never got the request, so that nothing is billed. */
export function neverConnected(error: unknown): boolean {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (NEVER_CONNECTED.test(String((cause as NodeJS.ErrnoException).code))) return true;
  }
  return false;
}

/** In milliseconds. `retry-after` holds seconds or a date. */
function waitIn(header: NonNullable<Refusal["header"]>): number | null {
  const after = header("retry-after") ?? "";
  const waits = [
    Number.parseFloat(header("retry-after-ms") ?? ""),
    after.trim() === "" ? Number.NaN : Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? null : Math.max(0, wait);
}
