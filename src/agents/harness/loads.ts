import { oneLine } from "../../core/text.js";
import type { Signal, StagedSkill } from "./adapter.js";
import type { Harness } from "./harness.js";

/** Programs that print a whole file. With any other, only the output can show a load. */
const PRINTS = /(?:^|[\s'"/(])(?:cat|nl|less|more|bat|type|Get-Content|gc)\s/i;
const SKILL_PATH = /([^/\\\n]+)[/\\]+SKILL\.md\b/gi;
/** How much of a skill's body, after its frontmatter, shows that the file was read. */
const BODY_OPENING = 40;

/** The skills that a trial has loaded, in order, under the names that the run knows them by. */
export class Loads {
  readonly names = new Set<string>();
  readonly #harness: Harness;
  readonly #skills: readonly StagedSkill[];
  readonly #others: readonly string[];

  /** `others` are the agent's own skills. */
  constructor(harness: Harness, skills: readonly StagedSkill[], others: readonly string[]) {
    [this.#harness, this.#skills, this.#others] = [harness, skills, others];
  }

  note(signal: Signal): void {
    for (const name of this.#namesIn(signal)) this.names.add(name);
  }

  #namesIn(signal: Signal): string[] {
    if (signal.type === "skill") return this.#named(signal.name.trim().replace(/^\//, ""));
    if (signal.type === "file") return this.#atPaths(signal.path);
    if (signal.type === "command") {
      // What goes into a pipe or a file is not shown to the model.
      const printing = signal.line
        .split(/[;&\n]|\|\|/)
        .filter((part) => PRINTS.test(part) && !/\||(?<!2)>/.test(part));
      return printing.flatMap((part) => this.#atPaths(part));
    }
    return signal.type === "tool-output" ? this.#printedIn(oneLine(signal.text)) : [];
  }

  /** A listed name comes before any other skill's second name. One that the agent does not know loads nothing. */
  #named(called: string): string[] {
    const { adapter } = this.#harness;
    const listed = this.#skills.find((skill) => adapter.namesOf(skill)[0] === called);
    if (!listed && this.#others.includes(called)) return [`${adapter.name}:${called}`];
    const skill = listed ?? this.#skills.find((other) => adapter.namesOf(other).includes(called));
    return skill ? [skill.name] : [];
  }

  #atPaths(text: string): string[] {
    return [...text.matchAll(SKILL_PATH)].flatMap(([, before = ""]) =>
      this.#skills
        .filter(
          ({ source: { folder } }) =>
            before === folder || (/[\s'"]$/.test(before.slice(0, -folder.length)) && before.endsWith(folder)),
        )
        .slice(0, 1)
        .map(({ name }) => name),
    );
  }

  /** Catches a read whose command does not name the file, as after `cd` or with a wildcard. */
  #printedIn(output: string): string[] {
    if (!output.includes("description")) return [];
    return this.#skills.flatMap((skill) => {
      const text = oneLine(this.#harness.setting.textOf(skill));
      return output.includes(text.slice(0, text.indexOf(" ---") + BODY_OPENING)) ? skill.name : [];
    });
  }
}
