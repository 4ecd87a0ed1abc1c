import { diagnoseAgents, findInstalledAgents } from "../../app/commands/doctor.js";
import type { Project } from "../../app/project.js";
import { readableSkills } from "../../files/skills/finder.js";
import type { SkillFile } from "../../files/skills/skill-file.js";
import { renderDoctor } from "../../report/terminal/doctor.js";
import type { NextStep } from "../../report/terminal/messages.js";
import { quoteForShell } from "../../util/text.js";
import type { DoctorFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { parseAgents, parseSelection } from "../options.js";
import { agentArgs, typedCommand } from "../output/command-line.js";

export async function doctorCommand(flags: DoctorFlags, { output, context }: Invocation): Promise<number> {
  const { agents: names, notInstalled } = flags.agent
    ? { agents: flags.agent, notInstalled: [] }
    : findInstalledAgents(context.env);
  const agents = parseAgents({ ...flags, agent: names });
  const { fields, project, entries } = await diagnoseAgents(
    parseSelection(flags),
    { agents, areNamed: Boolean(flags.agent) },
    context,
  );
  output.result(
    { ...fields, notInstalled },
    (terminal) => renderDoctor(terminal, fields.agents, notInstalled),
    [
      fields.ok
        ? stepAfter(project, readableSkills(entries), agentArgs(agents[0], flags.dir))
        : { purpose: "To check again, once that is mended", command: typedCommand() },
    ],
  );
  return fields.ok ? EXIT.done : EXIT.checkFailed;
}

function stepAfter(
  project: Project,
  skills: readonly SkillFile[],
  agent: readonly string[],
): NextStep | undefined {
  // `eval` without --skill would not find one that git ignores.
  const scorable = skills.filter((skill) => project.isNarrowed || project.finder.wasFound(skill.path));
  if (project.hasCases(scorable))
    return {
      purpose: "To see what scoring would take",
      command: `${project.commandFor(["eval"])} ${quoteForShell(...agent, "--dry-run")}`,
    };
  return (
    skills[0] && {
      purpose: "To see, at no cost, which skill takes a request of yours",
      command: project.commandFor(["route", "YOUR REQUEST", "--installed"]),
    }
  );
}
