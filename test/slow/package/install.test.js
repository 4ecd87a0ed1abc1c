// Installs the working tree as a user would. npm keeps this machine's settings, since it needs its registry.
import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { HUB_MODEL } from "#src/agents/local/model-files.js";
import { KEY, model, OPTIMIZE, scripted } from "../../support/anthropic.js";
import { MODEL_ENV, unreachable } from "../../support/embedding-model.js";
import { project, ROOT, repository } from "../../support/project.js";
import { GOOD, SKILL } from "../../support/two-skills.js";

const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const SOURCES = [
  ".gitignore",
  ".npmrc",
  "LICENSE",
  "README.md",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
];
const FOLDERS = [
  "bench",
  "bin",
  "docs",
  "evals",
  "schema",
  "scripts",
  "skills",
  "src",
  "suites",
  "test/support",
];

function checkout() {
  const place = project();
  for (const name of [...SOURCES, ...FOLDERS])
    cpSync(join(ROOT, name), place.path(name), { recursive: true });
  return place;
}

const npm = (cwd, ...args) => execa("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], { cwd });

const SOURCE_OF = {
  async "a packed tarball"() {
    const { dir, path } = checkout();
    symlinkSync(join(ROOT, "node_modules"), path("node_modules"));
    await npm(dir, "pack");
    return path(`triggerfit-${manifest.version}.tgz`);
  },
  async "a git URL"() {
    return `git+${pathToFileURL((await repository(checkout())).dir)}`;
  },
};

const TSCONFIG = {
  compilerOptions: { strict: true, module: "NodeNext", target: "ES2022", skipLibCheck: false, types: [] },
};

const MOST_MEGABYTES = 80;
const REQUIRED = ["@anthropic-ai/sdk", "commander", "p-limit", "seedrandom", "zod"];

/** The files in which a function was called, from the records that NODE_V8_COVERAGE leaves in `folder`. */
function filesThatRan(folder) {
  const wasCalled = ({ functionName, ranges }) => functionName !== "" && ranges[0].count > 0;
  return readdirSync(folder)
    .flatMap((name) => JSON.parse(readFileSync(join(folder, name), "utf8")).result)
    .filter(({ url, functions }) => url.startsWith("file:") && functions.some(wasCalled))
    .map(({ url }) => fileURLToPath(url));
}

test.each(Object.keys(SOURCE_OF))(
  "installed from %s, it runs and has types",
  { timeout: 400_000 },
  async (source) => {
    const user = await scripted(model(), {
      "package.json": { type: "module" },
      "tsconfig.json": TSCONFIG,
      "program.ts": readFileSync(join(ROOT, "test/slow/package/program.ts"), "utf8"),
      "on-disk.ts": readFileSync(join(ROOT, "test/slow/package/on-disk.ts"), "utf8"),
    });
    await npm(user.dir, "install", await SOURCE_OF[source]());
    const installed = user.path("node_modules/triggerfit");
    const run = (program, args = [], env = {}) =>
      execa(program, args, { cwd: user.dir, env: { ...user.env, ...env }, extendEnv: false });
    const triggerfit = async (args, env) =>
      (await run(user.path("node_modules/.bin/triggerfit"), args, env)).stdout;

    const kilobytes = Number.parseInt((await run("du", ["-sk", "node_modules"])).stdout, 10);
    expect((kilobytes * 1024) / 1e6).toBeLessThan(MOST_MEGABYTES);
    expect(await triggerfit(["--version"])).toBe(manifest.version);

    // The libraries that run are the installed copies, so a user's update reaches them.
    const coverage = user.path("../coverage");
    await triggerfit([...OPTIMIZE, "-k", "1", "--write"], {
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_BASE_URL: user.url,
      NODE_V8_COVERAGE: coverage,
    });
    expect(user.read(SKILL)).toContain(GOOD);
    const ran = filesThatRan(coverage);
    const hasRun = (name) => ran.some((file) => file.startsWith(user.path(`node_modules/${name}/`)));
    expect(REQUIRED.filter((name) => name in manifest.dependencies && hasRun(name))).toEqual(REQUIRED);

    expect(await triggerfit(["example"])).toMatch(/optimize --dir triggerfit-example --skill pdf-forms$/);
    // With the model at hand, this also shows that its runtime was shipped.
    const search = ["optimize", "--dir", "triggerfit-example", "--skill", "pdf-forms", "--rounds", "1"];
    const localModel = unreachable ? "keywords" : HUB_MODEL;
    expect(JSON.parse(await triggerfit([...search, "--json"], MODEL_ENV))).toMatchObject({
      status: "complete",
      agent: { name: "local", model: localModel },
    });

    await run(join(ROOT, "node_modules/.bin/tsc"));
    expect((await run(process.execPath, ["program.js"])).stdout).toBe("improved 1 20 1 InputError");
    expect((await run(process.execPath, ["on-disk.js"], MODEL_ENV)).stdout).toBe(
      `${localModel} complete true true true true true RetryableError`,
    );

    expect(
      readdirSync(installed)
        .filter((name) => name !== "node_modules")
        .sort(),
    ).toEqual(["LICENSE", "README.md", "bin", "dist", "package.json", "schema", "skills", "suites"]);
    const title = await run(process.execPath, ["-p", 'require("triggerfit/output.schema.json").title']);
    expect(title.stdout).toContain("triggerfit");
    const filesOf = (root) => readdirSync(join(root, "suites/parcels"), { recursive: true }).sort();
    expect(filesOf(installed)).toEqual(filesOf(ROOT));
    expect(readFileSync(join(installed, "dist/onnxruntime/LICENSE"), "utf8")).toMatch(
      /MIT License.*Microsoft/s,
    );
  },
);
