// The kitchen project, with an agent's real program against a scripted model.
import { once } from "node:events";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { PATH, TOKEN, USERS } from "./clis.js";
import { CASES, kitchen, wordAgent } from "./kitchen.js";
import { project } from "./project.js";
import { scriptedModel } from "./scripted-model.js";

const OURS = ["baking", "soups"];

export const casesOf = (labels) => ({
  [CASES]: Object.entries(labels).map(([query, label]) => ({ query, should_trigger: label })),
});
export const ONE_POSITIVE = casesOf({ "bread monday": true });

/** Routes by the words of the listing. A skill's name counts as a word of its description. */
export function routing({ query, skills, turn }) {
  const offered = skills
    .filter(({ name }) => OURS.includes(name))
    .map(({ name, description }) => ({ name, description: `${name} ${description}` }));
  const [load] = turn > 0 ? [] : wordAgent({ query, skills: offered });
  return load ? { load } : { say: "Done." };
}

/** One step a turn, then an answer. */
export const steps =
  (...all) =>
  ({ turn }) =>
    all[turn] ?? { say: "Done." };

export function filesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).sort();
  return Object.fromEntries(
    paths.map((path) => [
      path,
      lstatSync(join(folder, path)).isFile() && readFileSync(join(folder, path), "utf8"),
    ]),
  );
}

/** The processes that work in `folder`. Only Linux can tell. */
export function processesIn(folder) {
  return (process.platform === "linux" ? readdirSync("/proc") : []).filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });
}

/** A proxy that lets nothing through, and notes what tried. */
async function closedProxy(onTunnel) {
  const tried = [];
  const server = createServer(
    (request, response) => tried.push(request.url) && response.writeHead(403).end(),
  );
  server.on("connect", async (request, socket) => {
    tried.push(request.url);
    socket.on("error", () => {});
    await onTunnel?.(request.url);
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { tried, env: { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: "127.0.0.1" } };
}

/** `agents` is one name or several. After each run it checks that nothing was left, changed or sent elsewhere. */
export async function withProgram(
  agents,
  script,
  { files, home: ownHome, env: ownEnv, onTunnel, models } = {},
) {
  const [model, proxy] = await Promise.all([scriptedModel(script, models), closedProxy(onTunnel)]);
  onTestFinished(model.close);
  const names = [agents].flat();
  const users = names.map((name) => USERS[name](model.url));
  const place = project({ ...kitchen, ...files });
  const [home, tmp] = [place.path("../home"), place.path("../tmp")];
  for (const folder of [home, tmp]) mkdirSync(folder, { recursive: true });
  const inHome = (name, content) => place.write(`../home/${name}`, content);
  for (const [name, content] of Object.entries(
    Object.assign({}, ...users.map((user) => user.home), ownHome),
  )) {
    if (content !== null) inHome(name, content);
  }
  const env = Object.assign(
    { PATH, TMPDIR: tmp, XDG_RUNTIME_DIR: tmp, XDG_CACHE_HOME: place.path("../cache") },
    proxy.env,
    ...users.map((user) => user.env),
    ownEnv,
  );

  const start = (args, more) =>
    place.run([...args, ...names.flatMap((name) => ["--agent", name])], { env: { ...env, ...more } });
  const expectClean = async () => {
    // A killed process can take seconds to go on a busy machine. A longer wait would hide one that ends by itself.
    await expect.poll(() => processesIn(tmp), { timeout: 10_000 }).toEqual([]);
    expect(readdirSync(tmp)).toEqual([]);
    // On a subscription Claude Code asks its maker about the account, whatever the base URL.
    expect(proxy.tried.filter((host) => !/^(api.anthropic|platform.claude).com:/.test(host))).toEqual([]);
  };
  const run = async (args, more) => {
    const before = filesUnder(home);
    const result = await start(args, more);
    await expectClean();
    expect(filesUnder(home)).toEqual(before);
    return result;
  };
  const json = async (args, more) => {
    const { stdout, stderr, exitCode } = await run([...args, "--json"], more);
    return { ...JSON.parse(stdout), stderr, exitCode };
  };
  return {
    ...place,
    ...model,
    env,
    tmp,
    user: users[0],
    inHome,
    start,
    expectClean,
    run,
    json,
    plain: place,
  };
}

/** The same for an agent of any kind that has a model. */
export async function withModel(agent, script, options = {}) {
  if (agent in USERS) return withProgram(agent, script, options);
  const model = await scriptedModel(script);
  onTestFinished(model.close);
  const place = project({ ...kitchen, ...options.files });
  const env = {
    ANTHROPIC_API_KEY: TOKEN,
    ANTHROPIC_BASE_URL: model.url,
    OPENAI_BASE_URL: model.url,
    ...options.env,
  };
  const named = ["--agent", agent === "openai" ? "openai:small" : agent];
  return { ...place, ...model, plain: place, json: (args) => place.json([...args, ...named], { env }) };
}

export const EVAL = ["eval", "--skill", "baking", "-k", "1"];
export const outcomesOf = ({ skills, error }) => error ?? skills[0].cases.map(({ outcome }) => outcome);
