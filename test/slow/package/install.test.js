// Installs the working tree as a stranger would. npm keeps this machine's settings, since it needs its registry.
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { MODEL_FOLDER, unreachable } from "../../support/embedding-model.js";
import { GOOD, KEYWORDS, kitchen, SKILL } from "../../support/kitchen.js";
import { project, ROOT, repository } from "../../support/project.js";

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
const FOLDERS = ["bench", "bin", "docs", "evals", "scripts", "skills", "src", "suites", "test/support"];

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

test.each(Object.keys(SOURCE_OF))(
  "installed from %s, it runs and has types",
  { timeout: 400_000 },
  async (source) => {
    const user = project({
      "package.json": { type: "module" },
      "tsconfig.json": TSCONFIG,
      "program.ts": readFileSync(join(ROOT, "test/slow/package/program.ts"), "utf8"),
      ...kitchen,
    });
    await npm(user.dir, "install", await SOURCE_OF[source]());
    const run = (program, ...args) =>
      execa(program, args, { cwd: user.dir, env: user.env, extendEnv: false });
    const triggerfit = async (...args) =>
      (await run(user.path("node_modules/.bin/triggerfit"), ...args)).stdout;

    expect(await triggerfit("--version")).toBe(manifest.version);
    await triggerfit("optimize", "--skill", "baking", "--candidates", "good.json", "--write", ...KEYWORDS);
    expect(user.read(SKILL)).toContain(GOOD);

    expect(await triggerfit("example")).toMatch(/optimize --dir triggerfit-example --skill pdf-forms$/);
    // With the model at hand, this also shows that its runtime was installed.
    const flags = [
      "--dir",
      "triggerfit-example",
      "--skill",
      "pdf-pages",
      "--model",
      unreachable ? "keywords" : MODEL_FOLDER,
    ];
    const { status, agent } = JSON.parse(await triggerfit("eval", ...flags, "--json"));
    expect([status, agent.model === "keywords"]).toEqual(["complete", Boolean(unreachable)]);

    await run(join(ROOT, "node_modules/.bin/tsc"));
    expect((await run(process.execPath, "program.js")).stdout).toBe("improved 1 20 1 InputError");

    const installed = user.path("node_modules/triggerfit");
    expect(
      readdirSync(installed)
        .filter((name) => name !== "node_modules")
        .sort(),
    ).toEqual(["LICENSE", "README.md", "bin", "dist", "package.json", "skills", "suites"]);
    const filesOf = (root) => readdirSync(join(root, "suites/parcels"), { recursive: true }).sort();
    expect(filesOf(installed)).toEqual(filesOf(ROOT));
    expect(existsSync(join(installed, "dist/cli"))).toBe(false);
    expect(readFileSync(join(installed, "dist/bundle/LICENSES.txt"), "utf8")).toMatch(/^zod \d.*\n\nMIT/m);
  },
);
