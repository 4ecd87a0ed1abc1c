// Asks a model behind an API, with the skill on offer and without it. No tool is really run.
import { z } from "zod";
import { toListedSkills, toolResultFor } from "../../agents/chat/agent.js";
import type { Chat, ChatContext, ReplyListener, Tool } from "../../agents/chat/chat.js";
import { listingText, SKILL_TOOL, TOOLS } from "../../agents/chat/trial-prompt.js";
import { ModelRefusalError, TokenLimitError } from "../../agents/model-errors.js";
import { CHARACTERS_PER_TOKEN, priceOfTokens } from "../../agents/prices.js";
import type { ReplyEvent } from "../../agents/trial/reply.js";
import { DEFAULTS } from "../../core/defaults.js";
import { InputError, TimeoutError } from "../../core/errors.js";
import type { Skill, SourcedSkill } from "../../core/ports.js";
import type { CheckArm } from "../../core/schema/check-documents.js";
import type { PairedCase } from "../both-arms.js";
import { jsonTypeOf } from "../json-values.js";
import type { CallSuite } from "./suite.js";

const ROLE =
  "You are an assistant with tools. Carry out the user's request by calling the tool that fits. If none fits, or the request should not be carried out, call none and say so.";
const API_NAME = /^[\w-]{1,64}$/;
/** A guess, for estimates. */
const OUTPUT_TOKENS = 300;

const liveTrial = z.object({
  fired: z.boolean(),
  calls: z.array(z.object({ tool: z.string(), arguments: z.unknown() })),
});

type LiveTrial = z.infer<typeof liveTrial>;

interface LiveSuite {
  pairedCases: PairedCase<LiveTrial>[];
  /** Of one trial in each arm, for all the cases. */
  likelyCostUsd: number | null;
}

export function prepareLiveSuite(
  chat: Chat,
  skill: Skill & SourcedSkill,
  suite: CallSuite,
  { file, seconds }: { file: string; seconds: number },
): LiveSuite {
  const unfit = suite.tools.find(({ name }) => name === SKILL_TOOL || !API_NAME.test(name));
  if (unfit) {
    throw new InputError(
      `${file}: a model cannot be offered the tool ${unfit.name}. Give it another name, of up to 64 letters, digits, "_" and "-".`,
    );
  }
  const listed = toListedSkills([{ ...skill, source: { ...skill.source, hiddenBy: null } }]);
  const tools = suite.tools.map((tool) => toolOf(tool, suite));
  const promptOf = (system: string[], offered: Tool[]): ChatContext => ({
    system,
    tools: offered,
    watched: offered.map(({ name }) => name),
  });
  const prompts: Record<CheckArm, ChatContext> = {
    with: promptOf(
      [ROLE, listingText(listed)],
      [...tools, ...TOOLS.filter(({ name }) => name === SKILL_TOOL)],
    ),
    without: promptOf([ROLE], tools),
  };

  const createAttempt = (
    query: string,
    arm: CheckArm,
    trialIndex: number,
  ): ReturnType<PairedCase<LiveTrial>["createAttempt"]> => {
    // These outlive an attempt, so that a retry does not pay for the earlier turns again.
    const conversation = chat.converse(query, prompts[arm], String(trialIndex));
    let [turn, fired] = [1, false];
    return async (call) => {
      call.handleTimeout();
      for (; turn <= DEFAULTS.maxTurns; turn++) {
        const seen = new Set<ReplyEvent["type"]>();
        const onEvent: ReplyListener["onEvent"] = (event) => {
          if (event.type !== "text" || event.text.trim()) seen.add(event.type);
        };
        const reply = await conversation
          .next(call, { onEvent, stop: new AbortController().signal })
          .catch((error: unknown) => {
            // Asking again after a long answer would count calls, which are quick, too often.
            const isCut = error instanceof TokenLimitError || error instanceof TimeoutError;
            if (error instanceof ModelRefusalError || (isCut && seen.has("text") && !seen.has("call")))
              return [];
            throw error;
          });
        if (reply === null) throw new Error("the model's reply was empty");
        const loads = reply.filter(({ name }) => arm === "with" && name === SKILL_TOOL);
        const answers = loads.map((load) => toolResultFor(load, listed));
        fired ||= answers.some(({ failed }) => !failed);
        const calls = reply.flatMap((one) =>
          loads.includes(one) ? [] : { tool: one.name, arguments: one.input },
        );
        if (calls.length > 0 || loads.length === 0) return { fired, calls };
        conversation.addToolResults(
          answers.map((answer) =>
            answer.failed ? answer : { ...answer, text: skill.body.trim() || answer.text },
          ),
        );
      }
      throw new Error(`the model did nothing but load skills for ${DEFAULTS.maxTurns} turns`);
    };
  };

  const { model, price } = chat.connection;
  // One request without the skill, and two with it.
  const tokens = (3 * JSON.stringify(prompts.with).length + skill.body.length) / CHARACTERS_PER_TOKEN;
  const pairUsd = priceOfTokens(price, tokens, 3 * OUTPUT_TOKENS);
  return {
    likelyCostUsd: pairUsd && pairUsd * suite.cases.length,
    pairedCases: suite.cases.map(({ query }) => ({
      name: query,
      setUp: [model, prompts, skill.body],
      result: liveTrial,
      seconds,
      retries: "many",
      createAttempt: (arm, trialIndex) => createAttempt(query, arm, trialIndex),
    })),
  };
}

/** Values are compared exactly, so an argument that has only a name is given the type of those expected. */
function toolOf(
  { name, description, inputSchema, required, declared }: CallSuite["tools"][number],
  { cases }: CallSuite,
): Tool {
  const schemaOf = (argument: string): object => {
    const values = cases.flatMap(({ expect }) =>
      expect?.tool === name && Object.hasOwn(expect.arguments, argument) ? [expect.arguments[argument]] : [],
    );
    const [type, ...others] = new Set(values.map(jsonTypeOf));
    // OpenAI refuses a list that says nothing of its items.
    return type && others.length === 0 ? { type, ...(type === "array" && { items: {} }) } : {};
  };
  const properties = Object.fromEntries(declared.map((argument) => [argument, schemaOf(argument)]));
  return { name, description, parameters: { properties, required, ...inputSchema, type: "object" } };
}
