// Runs a contract.yaml: its requests in order, each with its checks.
import type { Environment } from "../../agents/harness/adapter.js";
import { excerpt, oneLine } from "../../core/text.js";
import type { SkillFile } from "../../files/skill-file.js";
import { nameOf, outcomeOf } from "./assertions.js";
import { type Declared, isOfAnswer, type Request } from "./declared.js";
import { type Answer, type Sending, send } from "./http.js";
import { expectingFailure, fail, type Named, type Outcome, PASS, STOPPED, skip } from "./outcome.js";
import { follow, stepsOf } from "./path.js";
import { expanded, expandedText, type Lookup, unsetIn } from "./variables.js";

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
  const saved = new Map<string, unknown>();
  /** For each value that a request should have saved, why it has not. */
  const lost = new Map<string, string>();
  const lookup: Lookup = (name) =>
    lost.has(name)
      ? undefined
      : (saved.get(name) ?? (Object.hasOwn(around.env, name) ? around.env[name] || undefined : undefined));
  const skillText = oneLine(skill.text);
  const anchors = (texts: readonly string[], lead = ""): Named[] =>
    texts.map((text) => ({
      name: `${lead}SKILL.md says ${excerpt(text, 120)}`,
      ...(skillText.includes(oneLine(text))
        ? PASS
        : fail("it no longer does: mend the skill, or the contract")),
    }));

  const tried = async (request: Request): Promise<{ outcome: Outcome; answer?: Answer }> => {
    if (request.skip) return { outcome: skip(request.skip) };
    const { url, json, body } = request;
    const base = /^https?:/i.test(url) ? "" : contract.base_url;
    const unset = unsetIn([base, url, contract.headers, request.headers, json, body], lookup);
    if (unset) return { outcome: skip(lost.get(unset) ?? `the variable ${unset} is not set`) };
    const answer = await send(sendingOf(contract, request, lookup), around.seconds, around.signal);
    if (around.signal.aborted) return { outcome: skip(STOPPED) };
    // A service that is down is not the known fault.
    if (typeof answer === "string") return { outcome: fail(answer) };
    const isRight = request.status?.includes(answer.status) ?? (answer.status >= 200 && answer.status < 300);
    const outcome = isRight
      ? PASS
      : fail(`the status is ${answer.status}, with ${excerpt(answer.text, 120)}`);
    return { outcome: expectingFailure(outcome, request.expected_failure), ...(isRight && { answer }) };
  };

  const results = anchors(contract.skill_says);
  for (const request of contract.requests) {
    const title = request.name ?? `${methodOf(request)} ${request.url}`;
    const { outcome, answer } = await tried(request);
    const why = outcome.status === "skip" ? outcome.detail : `the request ${excerpt(title, 120)} failed`;
    const own: Named[] = [
      { name: `status ${request.status?.join(" or ") ?? "2xx"}`, ...outcome },
      ...anchors(request.skill_says),
    ];
    for (const check of request.checks) {
      const made = check.skip || !answer ? skip(check.skip ?? why) : null;
      if (isOfAnswer(check))
        own.push({
          name: nameOf(check),
          ...(made ?? expectingFailure(outcomeOf(check, answer as Answer), check.expected_failure)),
        });
      own.push(...anchors(check.skill_says));
    }
    for (const [name, path] of Object.entries(request.save)) {
      const found = answer ? savedFrom(answer, path) : skip(why);
      if ("value" in found) {
        saved.set(name, found.value);
        lost.delete(name);
        continue;
      }
      lost.set(name, answer ? `the request ${excerpt(title, 120)} gave no ${name}` : why);
      if (answer) own.push({ name: `${path} can be saved`, ...found });
    }
    results.push(...own.map((result) => ({ ...result, name: `${title}: ${result.name}` })));
  }
  return results;
}

function methodOf({ method, json, body }: Request): string {
  return method?.toUpperCase() ?? (json === undefined && body === undefined ? "GET" : "POST");
}

function sendingOf(contract: Declared, request: Request, lookup: Lookup): Sending {
  const { json, body, status } = request;
  const url = expandedText(request.url, lookup);
  const base = /^https?:/i.test(url) ? "" : expandedText(contract.base_url ?? "", lookup);
  const headers = [contract.headers, request.headers].flatMap(Object.entries);
  return {
    url: base ? `${base.replace(/\/$/, "")}/${url.replace(/^\//, "")}` : url,
    method: methodOf(request),
    headers: [
      ...(json === undefined ? [] : [["content-type", "application/json"] as [string, string]]),
      ...headers.map(([name, value]): [string, string] => [name, expandedText(value, lookup)]),
    ],
    body: json === undefined ? body && expandedText(body, lookup) : JSON.stringify(expanded(json, lookup)),
    followsRedirects: !status?.some((code) => code >= 300 && code < 400),
  };
}

/** The first value at the path. */
function savedFrom({ json }: Answer, path: string): { value: unknown } | Outcome {
  const { reached, broken } = follow(json, stepsOf(path) ?? []);
  const [first] = reached;
  if (!first && !broken) return skip("the list is empty");
  return first?.value === undefined || first.value === null ? fail("it is missing") : { value: first.value };
}
