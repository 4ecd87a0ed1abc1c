// The case folders of `claude plugin eval`.
import { basename, dirname } from "node:path";
import { caseId, type TriggerCase } from "../../core/cases.js";
import type { SkillFile } from "../skill-file.js";

export interface CaseFolder {
  name: string;
  /** The end of its name, which stays when other cases come and go. */
  id: string;
  files: Record<string, string>;
}

export function caseFolders(skill: SkillFile, cases: readonly TriggerCase[], prefix: string): CaseFolder[] {
  // Claude Code takes the folder's name or the skill's, with or without a plugin's before it.
  const names = [...new Set([basename(dirname(skill.path)), skill.name])].map((name) =>
    JSON.stringify(name)
      .slice(1, -1)
      .replace(/[\\^$.*+?()[\]{}|':]/g, "\\$&"),
  );
  const pattern = `"skill"\\s*:\\s*"(?:[^":]+:)?${names.length > 1 ? `(?:${names.join("|")})` : names[0]}"`;
  const digits = Math.max(3, String(cases.length).length);
  return cases.map((item, index) => {
    const { query, shouldTrigger, expectedSkill, split, modelLabelled } = item;
    // The tool refuses unknown keys, so tags carry what it has no field for.
    const tags = [
      "triggers",
      expectedSkill && `expects:${expectedSkill}`,
      split && `split:${split}`,
      modelLabelled && "model-labelled",
    ];
    const bounds = shouldTrigger ? "min: 1" : "min: 0\nmax: 0";
    const id = caseId(item).slice(0, 8);
    return {
      name: `${prefix}-${String(index + 1).padStart(digits, "0")}-${id}`,
      id,
      files: {
        "prompt.md": `---\ntags: ${JSON.stringify(tags.filter(Boolean))}\nallowed_tools: [Read, Glob, Grep, Skill]\n---\n\n${query}\n`,
        "graders/skill.md": `---\ntype: tool_used\ntool: Skill\ninput_match: '${pattern.replaceAll("'", "''")}'\n${bounds}\n---\n`,
      },
    };
  });
}
