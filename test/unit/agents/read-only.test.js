import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readOnlyPattern } from "#src/agents/shell/read-only.js";
import { filesUnder, project } from "../../support/project.js";

const pattern = readOnlyPattern("/tmp/work.d/project");
const isAllowed = (line) => pattern.test(line);

test.each([
  "ls",
  "pwd && ls -la /tmp/work.d/project/.agents; cat *.md 2>/dev/null || true",
  "find . -maxdepth 2 -type f -name '*.pdf' -not -path \"./.git/*\" | head -20",
  "rg --files -g '!node_modules' | wc -l",
  'grep -rn "rye|spelt" ./docs',
  "cd .agents/skills/baking && sed -n '1,80p' SKILL.md",
  "git status --short && git log --oneline -5",
])("%s is allowed", (line) => {
  expect(isAllowed(line)).toBe(true);
});

test.each([
  ...[
    "",
    "ls; rm a",
    "> a",
    "ls > a",
    "ls &",
    "ls\nrm a",
    "ls $(rm a)",
    "ls `rm a`",
    'ls "$(rm a)"',
    "A=1 ls",
    "lsof",
    "ls <(rm a)",
  ],
  ...[
    "find . -delete",
    "find . '-delete'",
    "find . ''-delete",
    "find *",
    "rg --pre rm a",
    "rg -z a",
    "sed -n 1wa b",
  ],
  ...["git log --output=a", "git -C a status", "git stash", "sed -n '1p; cat 'a|rm a|b' ; sed -n 1p'"],
  ...["cat /etc/passwd", "cat ../a", "cat a/../../b", "cat '../a'", "cat .*/a", "cat ~/a", "cd; ls", "cd -"],
  ...["cat /tmp/work.d/project/../home/a", "cat /tmp/work.d/project2", "grep --file=/etc/passwd a"],
  `ls ${"a ".repeat(5000)}>`,
])("%j is refused", (line) => {
  expect(isAllowed(line)).toBe(false);
});

test.skipIf(process.platform === "win32")(
  "no line that is allowed changes a file, or reads one outside",
  () => {
    const { dir, path, env } = project({ a: "a", "-delete": "", "../secret": "SECRET" });
    const start = fc.constantFrom("ls", "cat a", "find .", "echo", "sed -n 1p a", "grep -r S .", "cd .");
    const piece = fc.constantFrom(
      ..." ' \" a . / * ? | ; && -delete rm touch secret ( ) \\ > $ ! -".split(" ").map((one) => one || " "),
      " ",
      " ",
    );
    const line = fc
      .tuple(start, fc.array(piece, { minLength: 3, maxLength: 8 }))
      .map(([first, rest]) => `${first} ${rest.join("")}`);
    const before = filesUnder(path(".."));
    fc.assert(
      fc.property(line.filter(isAllowed), (allowed) => {
        const { stdout } = spawnSync("bash", ["-c", allowed], { cwd: dir, env, input: "", encoding: "utf8" });
        expect([filesUnder(path("..")), stdout.includes("SECRET")]).toEqual([before, false]);
      }),
      { numRuns: 200 },
    );
  },
);
