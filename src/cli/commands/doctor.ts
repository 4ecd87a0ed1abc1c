import { selectionArgs } from "../../app/command-line.js";
import { diagnoseAgents, findInstalledAgents } from "../../app/commands/doctor.js";
import type { JobOptions } from "../../files/runs/job.js";
import { renderDoctor } from "../../report/terminal/doctor.js";
import type { NextStep } from "../../report/terminal/messages.js";
import type { DoctorFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { parseAgents, parseSelection } from "../options.js";
import { agentArgs, commandLine, typedCommand } from "../output/command-line.js";

export async function doctorCommand(flags: DoctorFlags, { output, context }: Invocation): Promise<number> {
  const { agents: names, notInstalled } = flags.agent
    ? { agents: flags.agent, notInstalled: [] }
    : findInstalledAgents(context.env);
  const agents = parseAgents({ ...flags, agent: names });
  const fields = await diagnoseAgents(
    parseSelection(flags),
    { agents, areNamed: Boolean(flags.agent) },
    context,
  );
  output.result(
    { ...fields, notInstalled },
    (terminal) => renderDoctor(terminal, fields.agents, notInstalled),
    [
      fields.ok
        ? priceStep(flags, agents[0])
        : { purpose: "To check again, once that is mended", command: typedCommand() },
    ],
  );
  return fields.ok ? EXIT.done : EXIT.checkFailed;
}

function priceStep(flags: DoctorFlags, options: JobOptions): NextStep {
  return {
    purpose: `To see what scoring on ${options.agent} would take`,
    command: commandLine("eval", ...selectionArgs(flags), ...agentArgs(options, flags.dir), "--dry-run"),
  };
}
