import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { renderStagedSkill } from "#src/files/skills/staged-skill.js";

const staged = (head, description = "Bakes.") =>
  renderStagedSkill({
    description,
    source: { folder: "baking", text: `---\n${head}\n---\nhooks: in the body\n` },
  });

const KEPT = [
  "name: baking",
  "when_to_use: >\n  At an oven,\n  hooks: none",
  "paths:\n- '*.md'",
  "metadata:\n  hooks: 1",
];
const DROPPED = [
  "allowed-tools:\n- Bash\n# and\n- Write",
  "hooks:\n  Stop: []",
  "context: fork",
  "newField : 1",
];

test("the fields that shape a listing keep their bytes, and the others go", () => {
  const blocks = fc.shuffledSubarray([...KEPT, ...DROPPED]).map((some) => ["description: Bakes.", ...some]);
  fc.assert(
    fc.property(blocks, (all) => {
      const kept = all.filter((block) => !DROPPED.includes(block));
      expect(staged(all.join("\n"))).toBe(`---\n${kept.join("\n")}\n---\nhooks: in the body\n`);
    }),
  );
});

test.each([
  '{description: Bakes., "allowed-tools": Bash}',
  "  description: Bakes.\n  allowed-tools: Bash",
  'description: Bakes.\n"allowed\\x2dtools": Bash',
  "description: Bakes.\n# note\u2028allowed-tools: Bash",
])("%j is written anew", (head) => {
  expect(parse(staged(head).split("---")[1])).toEqual({ description: "Bakes." });
  expect(staged(head)).not.toContain("Bash");
});

test("a fault stays, since a client may drop the skill for it", () => {
  expect(staged("description: Bakes.\nallowed-tools: Bash: all")).toContain(
    "\nunused-allowed-tools: Bash: all\n",
  );
});
