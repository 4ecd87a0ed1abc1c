import { posix } from "node:path";
import { type FileRead, printedFiles } from "../shell/printed-files.js";
import type { CallEvent } from "../trial/reply.js";
import type { AgentEvent, StagedSkill } from "./adapter.js";
import type { Harness } from "./harness.js";

/** How many letters of a skill's body show that it was read. Line numbers and escapes do not change those. */
const BODY_OPENING = 40;
const FRONTMATTER = /^.*?---.*?\n---\s*/s;

/** Detects which skills the model loads, under the names that the run knows them by. */
export class LoadDetector {
  readonly #harness: Harness;
  readonly #skills: readonly StagedSkill[];
  readonly #others: readonly string[];
  /** The shell's folder, with the project as the root. */
  #folder = "/";
  /** The commands of this turn, and the folders that they ran in. */
  #commands = "";

  /** `others` are the agent's own skills. */
  constructor(harness: Harness, skills: readonly StagedSkill[], others: readonly string[]) {
    [this.#harness, this.#skills, this.#others] = [harness, skills, others];
  }

  loadsIn(event: AgentEvent): string[] {
    if (event.type === "reply") this.#commands = "";
    if (event.type === "skill") return this.#loadsByName(event.name);
    if (event.type === "call") return event.isWhole ? this.#loadsByCall(event) : [];
    return event.type === "tool-output" && this.#commands ? this.#loadsByOutput(event.text) : [];
  }

  /** What the model asks for counts, also if the program refuses it. */
  #loadsByCall({ tool, input }: CallEvent): string[] {
    const { tools } = this.#harness.adapter;
    const textOf = (...fields: string[]): string =>
      fields.map((field) => input[field]).find((value) => typeof value === "string") ?? "";
    if (tool === tools.skill) return this.#loadsByName(textOf("skill", "name"));
    if (tool === tools.read) {
      const lines = Number(input.end_line ?? Number(input.limit ?? Infinity) + Number(input.offset ?? 0));
      return this.#loadsByRead({
        path: textOf("file_path", "filePath").replaceAll("\\", "/"),
        lines: lines || Infinity,
      });
    }
    const [command, start] = [textOf("command"), textOf("workdir", "dir_path")];
    if (!command) return [];
    const { readings, folder } = printedFiles(command, start ? posix.resolve("/", start) : this.#folder);
    if (!start) this.#folder = folder;
    this.#commands += `${folder}/ ${command}\n`;
    return readings.flatMap((reading) => this.#loadsByRead(reading));
  }

  /** A listed name wins over another skill's alias. A name that the agent does not know loads nothing. */
  #loadsByName(given: string): string[] {
    const { adapter } = this.#harness;
    const called = given.trim().replace(/^\//, "");
    const listed = this.#skills.find((skill) => adapter.namesOf(skill)[0] === called);
    if (!listed && this.#others.includes(called)) return [`${adapter.name}:${called}`];
    const skill = listed ?? this.#skills.find((other) => adapter.namesOf(other).includes(called));
    return skill ? [skill.name] : [];
  }

  #loadsByRead({ path, lines }: FileRead): string[] {
    const [, folder] = /([^/]+)\/+SKILL\.md$/i.exec(path) ?? [];
    const inFolder = this.#skills.filter(({ source }) => source.folder === folder);
    // Two plugins may each have a folder of this name.
    const skill = inFolder.find((one) => path.includes(this.#harness.adapter.placeOf(one))) ?? inFolder[0];
    const read = folder === "*" && lines === Infinity ? this.#skills : [skill ?? []].flat();
    return read.flatMap((one) => (lines >= this.#partsOf(one).head.split("\n").length ? one.name : []));
  }

  /**
   * Catches any other read by its output. The command must have been aimed at the skill:
   * one that goes through all the files, such as `find . | xargs head`, is only looking around.
   */
  #loadsByOutput(output: string): string[] {
    const letters = lettersOf(output);
    const shown = this.#skills.filter((skill) => {
      const { head, body } = this.#partsOf(skill);
      const [before, opening] = [lettersOf(head), lettersOf(body.slice(0, 1000)).slice(0, BODY_OPENING)];
      const isDistinctive = opening.length === BODY_OPENING && !before.includes(opening);
      return (
        opening !== "" && letters.includes(isDistinctive ? opening : before.slice(-BODY_OPENING) + opening)
      );
    });
    const words = this.#commands.split(/[/\\'"\s]+/);
    const isOnlyMatch = shown.length === 1 && words.includes("SKILL.md") && !words.includes("xargs");
    return shown.flatMap(({ name, source }) => (isOnlyMatch || words.includes(source.folder) ? name : []));
  }

  #partsOf(skill: StagedSkill): { head: string; body: string } {
    const text = this.#harness.options.textOf(skill);
    const [head = ""] = FRONTMATTER.exec(text) ?? [];
    return { head, body: text.slice(head.length) };
  }
}

function lettersOf(text: string): string {
  return text.replace(/\\[nrt]|\P{L}/gu, "");
}
