import { FatalAgentError, UsageLimitError } from "../../core/errors.js";
import { asSentence } from "../harness/adapter-helpers.js";
import { classifyHttpError, streamInterruptedError, unreachableError } from "../model-errors.js";
import { LOGIN_CURE } from "./login.js";

/** The codes of a Copilot plan's limits, which no wait of ours will end. */
const PLAN_LIMIT = /quota_exceeded|billing_not_configured|user_weekly_rate_limited/;
const NO_LOGIN = /^Error: (?:No authentication information|Authentication token found but|Classic Personal)/i;
const NO_MODEL = /^Error: (?:Model .* is not available|No supported model)/;

export function requestError(text: string, status: number | undefined, isTransport = false): Error {
  const message = `Copilot CLI said: ${asSentence(status ? `${status} ${text}` : text)}`;
  if (PLAN_LIMIT.test(text)) return new UsageLimitError(`${message} Raise the plan's limit, or wait for it.`);
  if (isTransport)
    return /\(Connect\)/.test(text)
      ? unreachableError("Copilot CLI's server", asSentence(text))
      : streamInterruptedError();
  return classifyHttpError({ status: status ?? 0, message, loginCure: LOGIN_CURE });
}

/** For a line on standard error that says why it will ask no model. */
export function startError(line: string): Error | null {
  if (NO_LOGIN.test(line)) return requestError(line, 401);
  return NO_MODEL.test(line)
    ? new FatalAgentError(`Copilot CLI said: ${asSentence(line)} Name one that your plan has, with --model.`)
    : null;
}
