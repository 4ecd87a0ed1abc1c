import { expect, test } from "vitest";
import { fingerprintOf } from "#src/agents/command/fingerprint.js";
import { splitCommand } from "#src/io/process/split-command.js";
import { digest } from "#src/util/digest.js";

test.each([
  ['claude --settings="a b"', ["claude", "--settings=a b"]],
  ["--allowedTools Bash(ls) 'Bash(git log:*)'", ["--allowedTools", "Bash(ls)", "Bash(git log:*)"]],
  ["--url http://h/?a=1&b=2#c;d", ["--url", "http://h/?a=1&b=2#c;d"]],
  [
    String.raw`"C:\Program Files (x86)\a.exe" C:\new\b \\host\c`,
    ["C:\\Program Files (x86)\\a.exe", "C:\\new\\b", "\\\\host\\c"],
  ],
  [String.raw`--settings="{\"a\": 1}" '{"b": "\n"}'`, ['--settings={"a": 1}', '{"b": "\\n"}']],
  [String.raw`my\ agent it\'s "it's"`, ["my agent", "it's", "it's"]],
  ['a  ""\t$HOME ~ * # 面包\n', ["a", "", "$HOME", "~", "*", "#", "面包"]],
  [" ", []],
  ['a "b', null],
])("%s", (line, words) => {
  expect(splitCommand(line)).toEqual(words);
});

// A fingerprint has one entry a word, so another count would make users' cached trials unusable.
test.each([
  ["cd x&&run-it 2>&1|tee log;", 7],
  [`(run-it "a b" 'c|d' <in)`, 4],
  ['NAME="a b" run-it --x=1 $(date) $HOME/*', 7],
  [String.raw`"C:\Program Files\run-it" a\b ""`, 3],
  ["run-it # it's", 4],
])("the fingerprint of %s counts %i words", (line, count) => {
  expect(fingerprintOf(line, "no-such-folder", "")).toBe(digest(JSON.stringify([line, Array(count)])));
});
