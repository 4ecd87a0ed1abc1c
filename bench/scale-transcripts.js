// Makes a project, and a home folder with 1 GB of its conversations with three programs.
import { appendFileSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { jsonLines, ROWS, transcriptFiles } from "../test/support/transcript-rows.js";

const MB = 1e6;
const SMALL_FILES = 3000;
const SKILLS = { baking: "Bakes bread and sourdough.", soups: "Simmers broth and stock." };
const WORDS = "rename the module fix a failing test explain this query tidy imports update docs bread".split(
  " ",
);
/** Not all ASCII, since such text takes twice the memory. */
const logOf = (bytes) => "12:00:01 → worker finished a job\n".repeat(Math.ceil(bytes / 36));

/** `planted` are candidates that must be found. */
export function writeTranscripts(folder) {
  const [project, home] = ["project", "home"].map((name) => join(realpathSync(folder), name));
  const made = { project, home, planted: [], files: 0, bytes: 0, prompts: 0 };
  const write = (path, text) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  for (const [name, description] of Object.entries(SKILLS))
    write(
      join(project, "skills", name, "SKILL.md"),
      `---\nname: ${name}\ndescription: ${description}\n---\n`,
    );

  const newPrompt = () => {
    const number = made.prompts++;
    const words = [1, 3, 7, 11, 13, 17].map((step) => WORDS[Math.floor(number / step) % WORDS.length]);
    return `${words.join(" ")} in part ${number}`;
  };

  /** Adds the rows of `more` until the transcript has `bytes`. */
  const conversation = (program, bytes, more, isPlanted = true) => {
    const files = Object.entries(transcriptFiles(program, project, [], made.files++));
    for (const [name, text] of files) write(join(home, name), text);
    const rows = ROWS[program];
    const append = (added) => {
      const text = jsonLines(added);
      appendFileSync(join(home, files[0][0]), text);
      made.bytes += Buffer.byteLength(text);
    };
    for (const end = made.bytes + bytes; made.bytes < end; ) append(more(rows));
    if (!isPlanted) return;
    const [missed, loaded, near] = ["a loaf", "a stew", "sourdough bread to bake"].map(
      (what) => `${what} for table ${made.files}`,
    );
    append(
      [
        rows.prompt(missed),
        rows.call("baking"),
        rows.prompt(loaded),
        rows.load("soups"),
        rows.prompt(near),
      ].flat(),
    );
    made.planted.push(
      { seen: "invoked", skill: "baking", query: missed },
      { seen: "loaded", skill: "soups", query: loaded },
      { seen: "none", skill: null, query: near },
    );
  };

  const turn = (bytes) => (rows) =>
    [rows.prompt(newPrompt()), rows.shell("npm test"), rows.output(logOf(bytes))].flat();
  const prompts = (rows) => Array.from({ length: 5000 }, () => rows.prompt(newPrompt())).flat();
  const programs = Object.keys(ROWS);

  conversation("claude", 300 * MB, turn(100_000));
  conversation("codex", 60 * MB, turn(60 * MB));
  // Lines just short enough to be parsed take the most memory.
  conversation("gemini", 150 * MB, turn(0.95 * MB));
  for (const program of programs) conversation(program, 70 * MB, prompts);
  for (let index = 0; index < SMALL_FILES; index++)
    conversation(programs[index % programs.length], 100_000, turn(20_000), index % 500 === 0);
  return made;
}
