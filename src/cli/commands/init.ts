import { selectionArgs } from "../../app/command-line.js";
import {
  type AgentChoice,
  checkChoice,
  findAgents,
  inspectAgent,
  lacksLimit,
  openConfig,
  parseAgentChoice,
  type SpendingLimits,
  saveChoice,
  spendingLimits,
} from "../../app/commands/init.js";
import { flagName } from "../../app/options.js";
import { InputError, parseInput } from "../../core/errors.js";
import { hasModel, splitNameAndModel } from "../../core/provider-names.js";
import type { FoundAgent } from "../../core/schema/init.js";
import { displayPath } from "../../files/fs/paths.js";
import type { Config } from "../../files/inputs/config.js";
import {
  renderFoundAgents,
  renderInit,
  renderLimitAdvice,
  suggestLimit,
} from "../../report/terminal/init.js";
import { formatNextStep, type NextStep } from "../../report/terminal/messages.js";
import type { InitFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { canAsk, type Keyboard, withKeyboard } from "../keyboard.js";
import { commandLine } from "../output/command-line.js";

interface Chosen {
  choice: AgentChoice;
  agent: FoundAgent;
}

export async function initCommand(flags: InitFlags, invocation: Invocation): Promise<number> {
  const { output, context } = invocation;
  const { dir } = flags;
  if (flags.model !== undefined && flags.agent === undefined) throw new InputError("--model needs --agent.");
  const given = parseInput(spendingLimits, flags, flagName);
  const named = flags.agent === undefined ? null : parseAgentChoice(flags.agent, flags.model);
  const { path, old } = openConfig(dir);

  context.emit({ type: "note", message: "Looking for agents", isProgress: true });
  const agents = named ? [await inspectAgent(named, context)] : await findAgents(context);
  const [likeliest] = usableOf(agents, old);
  const step = likeliest && initStep(likeliest, named, dir, old);
  if (flags.dryRun) {
    output.result({ agents, path: null, config: null }, (terminal) => renderFoundAgents(terminal, agents), [
      step,
    ]);
    return EXIT.done;
  }

  let chosen: Chosen | null = named && { choice: named, agent: agents[0] as FoundAgent };
  if (chosen) checkChoice(chosen.agent, given);
  let limits: SpendingLimits | null = given;
  if (!chosen || lacksLimit(chosen.choice, given)) {
    if (!canAsk(flags)) throw unansweredError(agents, named !== null, step);
    const { isInterrupted } = await withKeyboard(context.signal, async (keyboard) => {
      chosen ??= await askForAgent(agents, old, given, keyboard, invocation);
      if (chosen && lacksLimit(chosen.choice, given))
        limits = await askForLimit(chosen.agent, old, keyboard, invocation);
    });
    if (!chosen || !limits) {
      output.printError("Stopped before the last answer. Nothing was written.");
      return isInterrupted ? EXIT.interrupted : EXIT.badInput;
    }
  }

  const config = saveChoice(path, old, chosen.choice, chosen.agent, limits);
  const fields = { agents, path: displayPath(path), config };
  const { agent } = chosen;
  const where = selectionArgs({ dir });
  output.result(fields, (terminal) => renderInit(terminal, fields.path, config, agent), [
    {
      purpose: "To find cases in your past conversations",
      command: commandLine("cases", "import", ...where),
    },
    {
      purpose: "To see your skills, and the cases that they have",
      command: commandLine("cases", "list", ...where),
    },
  ]);
  return EXIT.done;
}

/** The one in the config file comes first, so that Enter changes nothing. */
function usableOf(agents: readonly FoundAgent[], { agent = "" }: Config): FoundAgent[] {
  const isCurrent = ({ name }: FoundAgent): number => Number(name === splitNameAndModel(agent).name);
  return agents.filter(({ problem }) => !problem).sort((a, b) => isCurrent(b) - isCurrent(a));
}

function initStep(agent: FoundAgent, named: AgentChoice | null, dir: string, old: Config): NextStep {
  const { field, value } = suggestLimit(agent, old);
  const limit = hasModel(agent.name) ? [flagName(field), String(value)] : [];
  const name = [agent.name, named?.model].filter(Boolean).join(":");
  return {
    purpose: "To answer with flags",
    command: commandLine("init", ...selectionArgs({ dir }), "--agent", name, ...limit),
  };
}

function unansweredError(
  agents: readonly FoundAgent[],
  isNamed: boolean,
  step: NextStep | undefined,
): InputError {
  const usable = agents.flatMap(({ name, problem }) => (problem ? [] : name));
  const question = isNamed
    ? "a spending limit"
    : `which agent to use (${usable.join(", ")}), and a spending limit`;
  return new InputError(
    `init cannot ask here for ${question}, so nothing was written. ${step ? formatNextStep(step) : ""}`,
  );
}

async function askForAgent(
  agents: readonly FoundAgent[],
  old: Config,
  given: SpendingLimits,
  keyboard: Keyboard,
  invocation: Invocation,
): Promise<Chosen | null> {
  const { output, context } = invocation;
  output.ask((terminal) => `${renderFoundAgents(terminal, agents)}\n`);
  const usual = usableOf(agents, old)[0]?.name ?? "local";
  const question = `Which agent? Type a number, a name or name:model [${usual}]: `;
  return askUntilValid(question, keyboard, invocation, async (answer) => {
    const numbered = agents[Number(answer) - 1];
    if (!numbered && /^\d+$/.test(answer)) throw new InputError(`The list has no number ${answer}.`);
    const choice = parseAgentChoice(numbered?.name ?? (answer || usual));
    const found = choice.model === undefined && agents.find(({ name }) => name === choice.name);
    const agent = found || (await inspectAgent(choice, context));
    checkChoice(agent, given);
    return { choice, agent };
  });
}

function askForLimit(
  agent: FoundAgent,
  old: Config,
  keyboard: Keyboard,
  invocation: Invocation,
): Promise<SpendingLimits | null> {
  const { field, value } = suggestLimit(agent, old);
  invocation.output.ask((terminal) => `\n${renderLimitAdvice(terminal, agent)}`);
  const question = `The most that one command may use, in ${field === "maxCostUsd" ? "dollars" : "trials"} [${value}]: `;
  return askUntilValid(question, keyboard, invocation, async (answer) => {
    if (field === "maxTrials" && answer.includes("$"))
      throw new InputError(`A limit in dollars could not hold on ${agent.name}. Type a number of trials.`);
    return parseInput(
      spendingLimits,
      { [field]: answer ? Number(answer.replace(/^\$|\$$/, "")) : value },
      () => "The limit",
    );
  });
}

/** Null if the user ends the questions. */
async function askUntilValid<Answer>(
  question: string,
  keyboard: Keyboard,
  { output }: Invocation,
  parse: (answer: string) => Promise<Answer>,
): Promise<Answer | null> {
  for (
    let answer = await keyboard.readLine(question);
    answer !== null;
    answer = await keyboard.readLine(question)
  ) {
    try {
      return await parse(answer.trim());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      output.printError(error.message);
    }
  }
  return null;
}
