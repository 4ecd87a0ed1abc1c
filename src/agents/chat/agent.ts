import { z } from "zod";
import { digest } from "../../core/digest.js";
import { CLAUDE_CUT, claudeEntry, sight } from "../../core/listing.js";
import type { Agent, Call, ListedSkill, OfferedSkill } from "../../core/ports.js";
import { rememberingObjects } from "../../core/remembering.js";
import { hiddenCause } from "../../core/sources.js";
import { CHARACTERS_A_TOKEN, priceOfTokens } from "../prices.js";
import { MEASURING_RULE, TrialProgress } from "../trial/progress.js";
import type { ReplyEvent } from "../trial/reply.js";
import type { Chat, ToolCall, ToolResult } from "./chat.js";
import { listingText, ROLE, SKILL_LOADED, SKILL_TOOL, TOOL_OUTPUT, TOOLS } from "./workspace.js";

/** A guess, for estimates: the turns of a trial, and the tokens that each reads beside the set-up and writes. */
const USUAL = { turns: 2, input: 700, output: 300 };

const TOO_LONG = "Shorten it to 1,024 characters.";

type Warming = <T>(listing: string, call: Call, send: () => Promise<T>) => Promise<T>;

const skillInput = z.object({ skill: z.string() });

/** Gives the model the query as a task and notes which skills it loads. No tool is really run. */
export function chatAgent(chat: Chat, maxTurns: number): Agent {
  const { baseUrl, model, price } = chat.connection;
  const warming: Warming = chat.batched ? (_listing, _call, send) => send() : cacheWarming();
  const setUp = [
    MEASURING_RULE,
    baseUrl,
    chat.setUp,
    maxTurns,
    ROLE,
    listingText([]),
    TOOLS,
    SKILL_LOADED,
    TOOL_OUTPUT,
  ];
  return {
    name: chat.name,
    model,
    standing: chat.standing,
    checkServer: chat.checkServer,
    rehearsal: false,
    paid: true,
    stopsAtTarget: true,
    batched: chat.batched ?? false,
    fingerprint: digest(JSON.stringify(setUp)),
    priceOfTrial(skills) {
      const tokens = JSON.stringify([ROLE, listingText(asListed(skills)), TOOLS]).length / CHARACTERS_A_TOKEN;
      const turn = priceOfTokens(price, tokens + USUAL.input, USUAL.output);
      return turn && turn * Math.min(USUAL.turns, maxTurns);
    },
    listing: async (skills) =>
      sight(
        skills.map((skill) => ({
          ...skill,
          listedAs: skill.name,
          causeOf: () => hiddenCause(skill.source) ?? TOO_LONG,
        })),
        asListed(skills).map(({ name, description }) => ({
          name,
          description: description.slice(0, CLAUDE_CUT),
        })),
      ),
    trial({ query, run, skills: offered }, targets) {
      const skills = asListed(offered);
      // These outlive an attempt, so that a retry does not pay for the earlier turns again.
      const scene = { system: [ROLE, listingText(skills)], tools: TOOLS, watched: [SKILL_TOOL] };
      const conversation = chat.converse(query, scene, JSON.stringify([run, targets]));
      const earlier: ReplyEvent[][] = [];
      return async (call) => {
        call.handleTimeout();
        const progress = new TrialProgress(targets);
        const note = (event: ReplyEvent): void => progress.note(event, loadsIn(event, skills));
        for (const event of earlier.flat()) note(event);
        while (earlier.length < maxTurns) {
          const heard: ReplyEvent[] = [];
          const stop = new AbortController();
          const hear = (event: ReplyEvent): void => {
            heard.push(event);
            note(event);
            if (progress.ending) progress.stopSoon(stop);
          };
          hear({ type: "reply" });
          const next = (): Promise<ToolCall[] | null> => conversation.next(call, { hear, stop: stop.signal });
          let calls: ToolCall[] | null;
          try {
            calls = await warming(listingText(skills), call, next);
          } catch (error) {
            return progress.resultAfter(error);
          }
          if (earlier.length === 0 && calls === null && !progress.ending)
            throw new Error("the model's reply was empty");
          if (progress.ending || !calls?.length) return progress.result("answer");
          conversation.answer(calls.map((toolCall) => resultOf(toolCall, skills)));
          earlier.push(heard);
        }
        return progress.result("turn-limit");
      };
    },
  };
}

/** As Claude Code has it: with `when_to_use`, and without the skills that their authors hide. */
export const asListed = rememberingObjects((skills: readonly OfferedSkill[]): ListedSkill[] =>
  skills
    .filter(({ source }) => !source?.hiddenBy)
    .map(({ name, description, source }) => ({
      name,
      description: claudeEntry(description, source?.whenToUse),
    })),
);

export function resultOf({ id, name, input }: ToolCall, skills: readonly ListedSkill[]): ToolResult {
  if (name !== SKILL_TOOL) return { id, text: TOOL_OUTPUT, failed: false };
  const failed = namedIn(input, skills).length === 0;
  return { id, text: failed ? "There is no skill of that name." : SKILL_LOADED, failed };
}

function loadsIn(event: ReplyEvent, skills: readonly ListedSkill[]): string[] {
  return event.type === "call" && event.tool === SKILL_TOOL && event.isWhole
    ? namedIn(event.input, skills)
    : [];
}

function namedIn(input: unknown, skills: readonly ListedSkill[]): string[] {
  const wanted = skillInput.safeParse(input).data?.skill.trim().replace(/^\//, "");
  return skills.flatMap(({ name }) => (name === wanted ? name : []));
}

/** Parallel first requests would all miss the prompt cache, so a listing's first request goes alone. */
function cacheWarming(): Warming {
  const firstRequests = new Map<string, Promise<unknown>>();
  return async (listing, call, send) => {
    const first = firstRequests.get(listing);
    if (first) await call.untimed(first);
    const reply = send();
    if (!first) firstRequests.set(listing, Promise.allSettled([reply]));
    return reply;
  };
}
