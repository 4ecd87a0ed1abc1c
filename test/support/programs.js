// The project of two skills, with an agent's real program against a scripted model.
import { once } from "node:events";
import { mkdirSync, readdirSync, readlinkSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";
import { PATH, USERS } from "./clis.js";
import { filesUnder, project } from "./project.js";
import { scriptedModel } from "./scripted-model.js";
import { twoSkills } from "./two-skills.js";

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
  const place = project({ ...twoSkills, ...files });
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
