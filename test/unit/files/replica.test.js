import { mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Replica } from "#src/agents/harness/replica.js";
import { PROGRAMS } from "#src/core/provider-names.js";
import { Installation } from "#src/files/installed/installation.js";
import { gatherReplica } from "#src/files/installed/replica.js";
import { project } from "../../support/project.js";

const SKILLS = [
  ".claude/skills/a",
  ".agents/skills/b",
  ".claude/skills/group/c",
  "../home/.claude/skills/a",
  "source/d",
];
const LINKS = [
  ".claude/skills/x",
  ".agents/skills/x",
  ".agents/skills/b/up",
  ".gemini/skills",
  "../home/.agents",
];
const LINKED_FILES = [".claude/skills/y/SKILL.md", ".agents/skills/y/SKILL.md"];
const FOLDERS = [
  ".",
  ".claude",
  ".claude/skills",
  ".agents/skills",
  "source",
  "source/d",
  "../home",
  "nowhere",
];
const FILES = ["source/d/SKILL.md", ".claude/settings.json", "nowhere"];
const HOOK = "planted-hook";

const linksTo = (paths, targets) =>
  fc.uniqueArray(fc.tuple(fc.constantFrom(...paths), fc.constantFrom(...targets)), {
    selector: ([path]) => path,
  });

test("whatever links a user has, a replica has the same skills, no settings with a hook, and no way out", async () => {
  const arbitraries = [fc.constantFrom(...PROGRAMS), linksTo(LINKS, FOLDERS), linksTo(LINKED_FILES, FILES)];
  const property = fc.asyncProperty(...arbitraries, async (program, ...links) => {
    const { dir, path } = project({
      ...Object.fromEntries(
        SKILLS.map((folder) => [`${folder}/SKILL.md`, `---\ndescription: In ${folder}.\n---\n`]),
      ),
      ".claude/skills/a/run.sh": HOOK,
      ".claude/settings.json": { model: "haiku", hooks: { Stop: HOOK } },
    });
    for (const [link, target] of links.flat()) {
      mkdirSync(dirname(path(link)), { recursive: true });
      symlinkSync(path(target), path(link));
    }
    const installation = new Installation(program, { env: {}, home: path("../home"), cwd: dir });
    const root = project().dir;
    const replica = new Replica(root, gatherReplica(installation, []));
    await replica.write();

    for (const skill of installation.skills)
      expect(readFileSync(replica.copyOf(skill.path), "utf8")).toBe(readFileSync(skill.path, "utf8"));
    const visit = (folder) => {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const one = join(folder, entry.name);
        expect(realpathSync(one).startsWith(root)).toBe(true);
        if (entry.isDirectory()) visit(one);
        else if (entry.isFile() && /\.(json|sh)$/.test(one))
          expect(readFileSync(one, "utf8")).not.toContain(HOOK);
      }
    };
    visit(root);
    expect(readFileSync(path(".claude/settings.json"), "utf8")).toContain(HOOK);
  });
  await fc.assert(property, { numRuns: 30 });
});
