import { expect, test, vi } from "vitest";
import { call, EVAL, failure, KEY, reply, routing, scripted } from "../support/anthropic.js";
import { project } from "../support/project.js";
import { serve } from "../support/server.js";
import { twoSkills } from "../support/two-skills.js";

const BATCH = [...EVAL, "--batch", "--no-cache", "--max-trials", "45"];
const succeeded = (answer) => ({ type: "succeeded", message: answer.body });
/** It looks around first, so that each trial takes a second batch. The five that load a sibling take one more. */
const looking = (body) =>
  body.messages.length === 1
    ? reply(body, [call("Glob", { pattern: "*" })])
    : routing({ ...body, messages: body.messages.slice(0, body.messages.length - 2) });

/** The Message Batches API. A batch ends once `isOver` says so, and its results come in reverse. */
async function batchServer(resultOf, isOver = () => true) {
  const batches = [];
  const { url } = await serve(({ url: path, body }) => {
    const [, index, results] = /^\/v1\/messages\/batches(?:\/batch_(\d+)(\/results)?)?/.exec(path) ?? [];
    if (body?.requests) return { body: { id: `batch_${batches.push(body.requests) - 1}` } };
    if (!batches[index]) return failure(404, "not found");
    const status = isOver(Number(index)) ? "ended" : "in_progress";
    if (!results)
      return {
        body: {
          id: `batch_${index}`,
          processing_status: status,
          request_counts: { succeeded: batches[index].length },
          results_url: `${url}${path}/results`,
        },
      };
    const lines = batches[index].map(({ custom_id, params }) =>
      JSON.stringify({ custom_id, result: resultOf(params, Number(index)) }),
    );
    return { body: lines.reverse().join("\n") };
  });
  const place = project(twoSkills);
  const env = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url };
  return { batches, run: (args) => place.run(args, { env }), json: (args) => place.json(args, { env }) };
}

test("a batch for each turn gives the direct result at half the price", async () => {
  const direct = await (await scripted(looking)).json([...EVAL, "-k", "2"]);
  const { json, batches } = await batchServer((params) => succeeded(looking(params)));
  const batched = await json([...BATCH, "-k", "2"]);
  expect(batched.skills).toEqual(direct.skills);
  expect(batched.usage).toEqual({ ...direct.usage, costUsd: expect.closeTo(direct.usage.costUsd / 2, 6) });
  expect(batches.map(({ length }) => length)).toEqual([40, 40, 10]);
  for (const { custom_id } of batches.flat()) expect(custom_id).toMatch(/^[\w-]{1,64}$/);
});

test.each(["SIGINT", "SIGKILL"])("after %s while it waits, resume pays for nothing twice", async (signal) => {
  let isWaiting = false;
  let isHeld = true;
  const { run, json, batches } = await batchServer(
    (params) => succeeded(looking(params)),
    (index) => {
      isWaiting ||= index === 1;
      return index === 0 || !isHeld;
    },
  );
  const running = run([...BATCH, "--max-trials", "20"]);
  await vi.waitUntil(() => isWaiting, 60_000);
  running.kill(signal);
  await running;
  isHeld = false;
  expect(await json(["resume"])).toMatchObject({
    exitCode: 0,
    usage: { trials: 20, costUsd: 0.0675 },
    skills: [{ score: { recall: 0.2 } }],
  });
  expect(batches.map(({ length }) => length)).toEqual([20, 20, 5]);
});

test("a request that errs or expires is sent again, and is never scored", async () => {
  const { json, batches } = await batchServer((params, index) => {
    if (params.messages[0].content === "kitchen taps gifts")
      return {
        type: "errored",
        error: { type: "error", error: { type: "overloaded_error", message: "busy" } },
      };
    return index === 0 ? { type: "expired" } : succeeded(routing(params));
  });
  const { skills, usage } = await json(BATCH);
  expect(skills[0].score.counts).toEqual({ tp: 2, fn: 8, fp: 0, tn: 9, unscored: 1 });
  expect([batches.map(({ length }) => length), usage.errors, usage.costUsd]).toEqual([
    [20, 20, 6],
    22,
    0.036,
  ]);
});

test("a server without batches stops the run, at no cost", async () => {
  const { json, requests } = await scripted(() => failure(404, "no such route"));
  const result = await json(BATCH);
  expect(result).toMatchObject({ exitCode: 3, status: "failed", usage: { costUsd: 0 } });
  expect([requests.length, result.warnings.join()]).toEqual([
    1,
    expect.not.stringContaining("without a bill"),
  ]);
});

test("a batch that may have been created is not sent again", async () => {
  const { json, requests } = await scripted(() => failure(504, "gateway timeout"));
  const { exitCode, warnings } = await json(BATCH);
  expect([exitCode, requests.length, warnings.join()]).toEqual([3, 1, expect.stringContaining("Console")]);
});

test("a batch that was cancelled is not sent again", async () => {
  const { json, batches } = await batchServer(() => ({ type: "canceled" }));
  expect([(await json(BATCH)).exitCode, batches.length]).toEqual([3, 1]);
});
