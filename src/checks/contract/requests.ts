// Runs a contract.yaml: its requests in order, each with its checks.

import type { SkillFile } from "../../files/skills/skill-file.js";
import type { Environment } from "../../io/environment.js";
import { createHttpClient, type HttpClient } from "../../io/http.js";
import { createRedactor } from "../../util/secrets.js";
import { excerpt, oneLine } from "../../util/text.js";
import { isInexact } from "../json-values.js";
import { checkName, evaluateCheck } from "./assertions.js";
import { type Check, type ContractFile, type ContractRequest, checksResponse } from "./contract-file.js";
import { type HttpRequest, type HttpResponse, sendRequest } from "./http.js";
import { followPath, parsePath } from "./json-path.js";
import {
  applyExpectedFailure,
  fail,
  type NamedOutcome,
  type Outcome,
  PASS,
  STOPPED,
  skip,
} from "./outcome.js";
import { Variables } from "./variables.js";

export interface ContractContext {
  env: Environment;
  seconds: number;
  signal: AbortSignal;
}

export async function runRequests(
  contract: ContractFile,
  skill: SkillFile,
  context: ContractContext,
): Promise<NamedOutcome[]> {
  const variables = new Variables(context.env);
  const http = createHttpClient(context.env);
  const skillText = oneLine(skill.text);
  const checkSkillSays = (texts: readonly string[]): NamedOutcome[] =>
    texts.map((text) => ({
      name: `SKILL.md says ${excerpt(text, 120)}`,
      ...(skillText.includes(oneLine(text))
        ? PASS
        : fail("it no longer does: mend the skill, or the contract")),
    }));

  const results = checkSkillSays(contract.skill_says);
  for (const request of contract.requests) {
    const title = request.name ?? `${methodOf(request)} ${request.url}`;
    const { outcome, response } = await runRequest(http, contract, request, variables, context);
    const withoutResponse = skip(
      outcome.status === "skip" ? outcome.detail : `the request ${excerpt(title, 120)} failed`,
    );
    const requestResults: NamedOutcome[] = [
      { name: `status ${request.status?.join(" or ") ?? "2xx"}`, ...outcome },
      ...checkSkillSays(request.skill_says),
    ];
    for (const check of request.checks) {
      const applyMarks = (raw: Outcome): Outcome =>
        check.skip ? skip(check.skip) : applyExpectedFailure(raw, check.expected_failure);
      const textChecks = checkSkillSays(check.skill_says);
      if (checksResponse(check))
        requestResults.push(
          {
            name: checkName(check),
            ...applyMarks(response ? runCheck(response, check, variables) : withoutResponse),
          },
          ...textChecks,
        );
      else
        requestResults.push(...textChecks.map((textCheck) => ({ ...textCheck, ...applyMarks(textCheck) })));
    }
    for (const [name, path] of Object.entries(request.save)) {
      const found = response ? valueToSave(response, path) : withoutResponse;
      if ("value" in found) variables.save(name, path, found.value);
      else
        variables.markUnset(
          name,
          response ? `the request ${excerpt(title, 120)} gave no ${name}` : found.detail,
        );
      if (response && "status" in found) requestResults.push({ name: `${path} can be saved`, ...found });
    }
    results.push(...requestResults.map((result) => ({ ...result, name: `${title}: ${result.name}` })));
  }
  const redact = createRedactor(variables.secrets);
  return results.map((result) => ({ ...result, detail: redact(result.detail) }));
}

/** The response is given only if it has the expected status. */
async function runRequest(
  http: HttpClient,
  contract: ContractFile,
  request: ContractRequest,
  variables: Variables,
  { seconds, signal }: ContractContext,
): Promise<{ outcome: Outcome; response?: HttpResponse }> {
  const { url, headers, json, body, status } = request;
  const base = /^https?:/i.test(url) ? "" : contract.base_url;
  const reason = request.skip ?? variables.whyUnset([base, url, contract.headers, headers, json, body]);
  if (reason) return { outcome: skip(reason) };
  const response = await sendRequest(http, buildRequest(contract, request, variables), seconds, signal);
  if (signal.aborted) return { outcome: skip(STOPPED) };
  // `expected_failure` does not excuse a service that is down.
  if (typeof response === "string") return { outcome: fail(response) };
  const isRight = status?.includes(response.status) ?? (response.status >= 200 && response.status < 300);
  const outcome = isRight
    ? PASS
    : fail(`the status is ${response.status}${response.text && `: ${response.text}`}`);
  return { outcome: applyExpectedFailure(outcome, request.expected_failure), ...(isRight && { response }) };
}

function runCheck(response: HttpResponse, check: Check, variables: Variables): Outcome {
  const reason = variables.whyUnset([check.equals, check.one_of]);
  if (reason) return skip(reason);
  const choices = check.one_of?.map((choice) => variables.expandJson(choice));
  return evaluateCheck({ ...check, equals: variables.expandJson(check.equals), one_of: choices }, response);
}

function methodOf({ method, json, body }: ContractRequest): string {
  return method?.toUpperCase() ?? (json === undefined && body === undefined ? "GET" : "POST");
}

function buildRequest(contract: ContractFile, request: ContractRequest, variables: Variables): HttpRequest {
  const { json, body, status } = request;
  const url = variables.expandUrl(request.url);
  const base = /^https?:/i.test(url) ? "" : variables.expandText(contract.base_url ?? "");
  const ofJson = json === undefined ? {} : { "content-type": "application/json" };
  return {
    url: base ? `${base.replace(/\/$/, "")}/${url.replace(/^\//, "")}` : url,
    method: methodOf(request),
    headers: [ofJson, contract.headers, request.headers]
      .flatMap(Object.entries)
      .map(([name, value]) => [name, variables.expandHeader(value)]),
    body:
      json === undefined ? body && variables.expandText(body) : JSON.stringify(variables.expandJson(json)),
    followsRedirects: !status?.some((code) => code >= 300 && code < 400),
  };
}

/** The first value at the path. */
function valueToSave({ json }: HttpResponse, path: string): { value: unknown } | Outcome {
  const { reached, broken } = followPath(json, parsePath(path) ?? []);
  const [first] = reached;
  if (!first && !broken) return skip("the list is empty");
  if (isInexact(first?.value)) return skip("the number is too large to be kept exactly");
  return first?.value === undefined || first.value === null ? fail("it is missing") : { value: first.value };
}
