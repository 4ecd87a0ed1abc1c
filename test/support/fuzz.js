// The parsers that this project wrote, each with sound texts to damage. The tests and bench/fuzz.js share them.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { z } from "zod";
import { parseJsonAnswer } from "#src/agents/json-answer.js";
import { readBehaviorCaseFolder } from "#src/checks/behavior/formats/case-folder.js";
import { findOutputEvals, parseOutputEvals } from "#src/checks/behavior/formats/evals-file.js";
import { readScenarios } from "#src/checks/behavior/formats/scenario.js";
import { callSuite } from "#src/checks/calls/suite.js";
import { readContractFile } from "#src/checks/contract/contract-file.js";
import { followPath, parsePath } from "#src/checks/contract/json-path.js";
import { parseTap } from "#src/checks/contract/tap.js";
import { InputError } from "#src/core/errors.js";
import { CaseFinder } from "#src/files/cases/finder.js";
import { chooseDestination } from "#src/files/cases/write/destination.js";
import { readJsonOrYaml, validateTree } from "#src/files/data/validate.js";
import { readCandidates } from "#src/files/inputs/candidates.js";
import { readConfig } from "#src/files/inputs/config.js";
import { readObservations } from "#src/files/inputs/observations.js";
import { SkillFinder } from "#src/files/skills/finder.js";
import { parseFrontmatter, requireDescription } from "#src/files/skills/frontmatter.js";
import { replaceDescription } from "#src/files/skills/replace-description.js";
import { splitCommand } from "#src/io/process/split-command.js";
import { lint } from "#src/lint/lint.js";
import { extractBodySentences } from "#src/proposers/local/body-sentences.js";
import { renderMessage } from "#src/report/terminal/messages.js";
import { createRedactor } from "#src/util/secrets.js";
import { sentences } from "#src/util/text.js";

const PARCELS = fileURLToPath(new URL("../../suites/parcels", import.meta.url));
const EVALS = "evals/skills/parcel-tracking";
const SKILL = "skills/parcel-tracking/SKILL.md";

const TOKENS = [
  ..."\"'`,;:#{}[]()<>|&*!?%@$\\/-.= \t\n\r\0\u0085\u00A0\u2028\uFEFF技😀a1",
  ...[
    "---\n",
    ": ",
    "- ",
    "\n  ",
    "&a ",
    "*a",
    "<<: ",
    "!!set ",
    "? ",
    ">-\n",
    "//",
    "/*",
    "```\n",
    "${",
    "../",
  ],
  ...[
    "null",
    "true",
    "{}",
    "[]",
    '""',
    "1e999",
    "-1",
    "__proto__",
    "constructor",
    "description: ",
    "\\ud800",
  ],
];

/** A sound text, after a few cuts, insertions and repeats. */
export function damaged(samples, mostRepeats) {
  const edit = fc.record({
    at: fc.nat(100_000),
    length: fc.oneof(fc.constant(0), fc.nat(12), fc.nat(200)),
    put: fc.oneof(fc.constant(""), fc.constantFrom(...TOKENS), fc.constant(null)),
    times: fc.oneof({ weight: 4, arbitrary: fc.constant(1) }, fc.constantFrom(2, mostRepeats)),
    onValue: fc.boolean(),
  });
  const apply = (text, { at, length, put, times, onValue }) => {
    // Swapping a whole value keeps the syntax, and so reaches the code behind it.
    const values = onValue ? [...text.matchAll(/"[^"\n]*"|(?<=: ).+/g)] : [];
    const value = values[at % values.length];
    const start = value?.index ?? at % (text.length + 1);
    const end = start + (value?.[0].length ?? length);
    return (
      text.slice(0, start) +
      (put ?? text.slice(start, Math.min(end, start + 20))).repeat(times) +
      text.slice(end)
    );
  };
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([sample, edits]) => edits.reduce(apply, sample));
}

/** Fills `dir` with a project. Each `read` may refuse its text with an InputError, and may throw nothing else. */
export function parsersIn(dir) {
  cpSync(PARCELS, dir, { recursive: true });
  const original = (name) => readFileSync(join(PARCELS, name), "utf8");
  const inFile = (name, read, samples = [original(name)]) => ({
    name,
    samples,
    read(text) {
      const path = join(dir, name);
      writeFileSync(path, text);
      try {
        read(path, text);
      } finally {
        rmSync(path);
        if (name === SKILL || name.startsWith(".claude-plugin") || name.includes("/other-carrier/"))
          writeFileSync(path, original(name));
      }
    },
  });
  const finders = () => {
    const finder = new SkillFinder(dir, () => {});
    return { finder, cases: new CaseFinder(finder) };
  };
  const lintAll = () => {
    const { finder, cases } = finders();
    const user = { env: {}, home: join(dir, "home") };
    lint({ entries: finder.entries(), finder, cases, user, siblingsOf: () => [], draftCommandFor: () => "" });
  };
  const readAndAdd = (path) => {
    const found = finders();
    const skill = found.finder.find("parcel-tracking");
    const [error] = found.cases.suiteOf(skill, path).errors;
    if (error) throw error;
    try {
      chooseDestination(
        skill,
        [{ query: "A draft.", shouldTrigger: true, modelLabelled: true }],
        found,
        path,
      );
    } catch (refusal) {
      // Some shapes can be read, and take no drafts.
      if (!(refusal instanceof InputError)) throw refusal;
    }
  };
  const rewrite = (_, text) => {
    lintAll();
    const { description } = requireDescription(
      parseFrontmatter(replaceDescription(text, "New: it's #1.", "f"), "f"),
      "f",
    );
    if (description !== "New: it's #1.") throw new Error(`The description became ${description}`);
  };
  const terminal = { width: 80, paint: (_, text) => text };

  const parsers = [
    inFile(SKILL, rewrite, [
      original(SKILL),
      "---\nname: a\ndescription: >-\n  Two\n  lines: here\nmetadata: {a: [1]}\n---\nBody.\n",
      '---\r\ndescription: "Quoted \\"text\\"" # note\r\nwhen_to_use: Use when x\r\n---\r\n',
    ]),
    inFile(".claude-plugin/plugin.json", lintAll, ['{"name": "parcels", "skills": ["./skills"]}']),
    inFile("cases.json", readAndAdd, [
      '[{"query": "a b", "should_trigger": true, "split": "train"},\n {"query": "c", "should_trigger": false, "expected_skill": "x"}]',
      '// Note\n{"skill": "parcel-tracking", "cases": [{"prompt": "b", "expect": "trigger"}],}',
    ]),
    inFile("cases.jsonl", readAndAdd, [
      '{"query": "a", "should_trigger": true}\n{"q": "b", "expect": "no-trigger"}\n',
    ]),
    inFile("cases.yaml", readAndAdd, [
      "cases:\n  - prompt: a b\n    should_trigger: yes\n  - prompt: |\n      c\n    expected_skill: x\n",
      "positive: &p [a, b]\nnegative:\n  - {query: c, owner: x}\n",
    ]),
    inFile("cases.csv", readAndAdd, ['id,prompt,should_trigger\n1,"a, ""b""",true\n2,c,false\n']),
    inFile("config.json", readConfig, [
      '{"agent": "claude:haiku", "runs": 3, "out": "runs", "siblings": ["skills"]}',
    ]),
    inFile("candidates.json", readCandidates, ['["One.", "Two."]']),
    inFile("trials.jsonl", readObservations, [
      '{"query": "a", "loaded": ["b"]}\n{"query": "a", "error": "x"}\n',
    ]),
    inFile(`${EVALS}/contract.yaml`, readContractFile),
    inFile(`${EVALS}/calls.yaml`, (path) => validateTree(callSuite, readJsonOrYaml(path), path)),
    inFile(`${EVALS}/scenarios/behaviors.yaml`, readScenarios),
    inFile(`${EVALS}/evals.json`, (path) =>
      parseOutputEvals(findOutputEvals(readJsonOrYaml(path)), { path, file: path, skills: [{ path }] }, dir),
    ),
    inFile(`${EVALS}/other-carrier/graders/no-lookup.md`, () => {
      readBehaviorCaseFolder(join(dir, EVALS, "other-carrier"));
      lintAll();
    }),
    {
      name: "TAP",
      samples: [
        "TAP version 14\n1..3\nok 1 - a\nnot ok 2 b # TODO c\n  ---\n  message: x\n  ...\nok 3 # SKIP\n",
      ],
      read: parseTap,
    },
    {
      name: "a path",
      samples: ['$.items[*].id["a b"][-1]'],
      read: (text) => followPath({ items: [{}] }, parsePath(text) ?? []),
    },
    {
      name: "a skill's body",
      samples: [original(SKILL), "# T\n\nUse when:\n- a [b](c) `d`\n\n| e | f |\n"],
      read: extractBodySentences,
    },
    {
      name: "a model's answer",
      samples: ['<think>x</think>```json\n{"a": ["b"]}\n```'],
      read: (text) =>
        Promise.resolve()
          .then(() => parseJsonAnswer(text, z.object({ a: z.array(z.string()) })))
          .catch(() => {}),
    },
    {
      name: "a message",
      samples: [
        'A_KEY=abc https://u:p@host/x --token "t" Bearer sk-12345678. See e.g. this: triggerfit eval',
      ],
      read: (text) => [
        createRedactor([])(text),
        splitCommand(text),
        sentences(text),
        renderMessage(terminal, text),
      ],
    },
  ];
  return parsers.map(({ read, ...parser }) => ({
    ...parser,
    async read(text) {
      try {
        await read(text);
        return "read";
      } catch (error) {
        if (error instanceof InputError) return "refused";
        throw error;
      }
    },
  }));
}
