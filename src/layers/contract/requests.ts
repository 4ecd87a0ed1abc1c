// Runs a contract.yaml: its requests in order, each with its checks.

import { redactor } from "../../core/secrets.js";
import { excerpt, oneLine } from "../../core/text.js";
import type { SkillFile } from "../../files/skill-file.js";
import { createHttpClient, type HttpClient } from "../../io/http.js";
import type { Environment } from "../../processes/run.js";
import { isInexact } from "../json-values.js";
import { nameOf, outcomeOf } from "./assertions.js";
import { type Check, type Declared, isOfAnswer, type Request } from "./declared.js";
import { type Answer, type Sending, send } from "./http.js";
import { expectingFailure, fail, type Named, type Outcome, PASS, STOPPED, skip } from "./outcome.js";
import { follow, stepsOf } from "./path.js";
import { Variables } from "./variables.js";

export interface Surroundings {
  env: Environment;
  seconds: number;
  signal: AbortSignal;
}

export async function runRequests(
  contract: Declared,
  skill: SkillFile,
  around: Surroundings,
): Promise<Named[]> {
  const variables = new Variables(around.env);
  const http = createHttpClient(around.env);
  const skillText = oneLine(skill.text);
  const anchors = (texts: readonly string[]): Named[] =>
    texts.map((text) => ({
      name: `SKILL.md says ${excerpt(text, 120)}`,
      ...(skillText.includes(oneLine(text))
        ? PASS
        : fail("it no longer does: mend the skill, or the contract")),
    }));

  const results = anchors(contract.skill_says);
  for (const request of contract.requests) {
    const title = request.name ?? `${methodOf(request)} ${request.url}`;
    const { outcome, answer } = await tried(http, contract, request, variables, around);
    const unanswered = skip(
      outcome.status === "skip" ? outcome.detail : `the request ${excerpt(title, 120)} failed`,
    );
    const own: Named[] = [
      { name: `status ${request.status?.join(" or ") ?? "2xx"}`, ...outcome },
      ...anchors(request.skill_says),
    ];
    for (const check of request.checks) {
      const marked = (made: Outcome): Outcome =>
        check.skip ? skip(check.skip) : expectingFailure(made, check.expected_failure);
      const said = anchors(check.skill_says);
      if (isOfAnswer(check))
        own.push(
          { name: nameOf(check), ...marked(answer ? checkedOn(answer, check, variables) : unanswered) },
          ...said,
        );
      else own.push(...said.map((anchor) => ({ ...anchor, ...marked(anchor) })));
    }
    for (const [name, path] of Object.entries(request.save)) {
      const found = answer ? savedFrom(answer, path) : unanswered;
      if ("value" in found) variables.save(name, path, found.value);
      else variables.lose(name, answer ? `the request ${excerpt(title, 120)} gave no ${name}` : found.detail);
      if (answer && "status" in found) own.push({ name: `${path} can be saved`, ...found });
    }
    results.push(...own.map((result) => ({ ...result, name: `${title}: ${result.name}` })));
  }
  const redact = redactor(variables.secrets);
  return results.map((result) => ({ ...result, detail: redact(result.detail) }));
}

/** The response is given only if it has the expected status. */
async function tried(
  http: HttpClient,
  contract: Declared,
  request: Request,
  variables: Variables,
  { seconds, signal }: Surroundings,
): Promise<{ outcome: Outcome; answer?: Answer }> {
  const { url, headers, json, body, status } = request;
  const base = /^https?:/i.test(url) ? "" : contract.base_url;
  const reason = request.skip ?? variables.whyUnset([base, url, contract.headers, headers, json, body]);
  if (reason) return { outcome: skip(reason) };
  const answer = await send(http, sendingOf(contract, request, variables), seconds, signal);
  if (signal.aborted) return { outcome: skip(STOPPED) };
  // `expected_failure` does not excuse a service that is down.
  if (typeof answer === "string") return { outcome: fail(answer) };
  const isRight = status?.includes(answer.status) ?? (answer.status >= 200 && answer.status < 300);
  const outcome = isRight ? PASS : fail(`the status is ${answer.status}${answer.text && `: ${answer.text}`}`);
  return { outcome: expectingFailure(outcome, request.expected_failure), ...(isRight && { answer }) };
}

function checkedOn(answer: Answer, check: Check, variables: Variables): Outcome {
  const reason = variables.whyUnset([check.equals, check.one_of]);
  if (reason) return skip(reason);
  const choices = check.one_of?.map((choice) => variables.inJson(choice));
  return outcomeOf({ ...check, equals: variables.inJson(check.equals), one_of: choices }, answer);
}

function methodOf({ method, json, body }: Request): string {
  return method?.toUpperCase() ?? (json === undefined && body === undefined ? "GET" : "POST");
}

function sendingOf(contract: Declared, request: Request, variables: Variables): Sending {
  const { json, body, status } = request;
  const url = variables.inUrl(request.url);
  const base = /^https?:/i.test(url) ? "" : variables.inText(contract.base_url ?? "");
  const ofJson = json === undefined ? {} : { "content-type": "application/json" };
  return {
    url: base ? `${base.replace(/\/$/, "")}/${url.replace(/^\//, "")}` : url,
    method: methodOf(request),
    headers: [ofJson, contract.headers, request.headers]
      .flatMap(Object.entries)
      .map(([name, value]) => [name, variables.inHeader(value)]),
    body: json === undefined ? body && variables.inText(body) : JSON.stringify(variables.inJson(json)),
    followsRedirects: !status?.some((code) => code >= 300 && code < 400),
  };
}

/** The first value at the path. */
function savedFrom({ json }: Answer, path: string): { value: unknown } | Outcome {
  const { reached, broken } = follow(json, stepsOf(path) ?? []);
  const [first] = reached;
  if (!first && !broken) return skip("the list is empty");
  if (isInexact(first?.value)) return skip("the number is too large to be kept exactly");
  return first?.value === undefined || first.value === null ? fail("it is missing") : { value: first.value };
}
