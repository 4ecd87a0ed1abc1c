import { z } from "zod";
import type { Agent, Call, ListedSkill, OfferedSkill } from "../../core/ports.js";
import { CLAUDE_ENTRY_LIMIT, claudeEntry, matchListing } from "../../core/skills/listing.js";
import { withOverrides } from "../../core/skills/offer.js";
import { hiddenCause } from "../../core/skills/source.js";
import { digest } from "../../util/digest.js";
import { memoizeByObject } from "../../util/memoize.js";
import { CHARACTERS_PER_TOKEN, priceOfTokens } from "../prices.js";
import { SCORING_RULE_VERSION, TrialProgress } from "../trial/progress.js";
import type { ReplyEvent } from "../trial/reply.js";
import type { Chat, ToolCall, ToolResult } from "./chat.js";
import { listingText, SKILL_LOADED, SKILL_TOOL, SYSTEM_PROMPT, TOOL_OUTPUT, TOOLS } from "./trial-prompt.js";

/** A guess, for estimates: the turns of a trial, and the tokens that each reads beside the set-up and writes. */
const TYPICAL = { turns: 2, input: 700, output: 300 };

const TOO_LONG = "Shorten it to 1,024 characters.";

type CacheWarmer = <T>(listing: string, call: Call, send: () => Promise<T>) => Promise<T>;

const skillInput = z.object({ skill: z.string() });

/** Gives the model the query as a task and notes which skills it loads. No tool is really run. */
export function chatAgent(chat: Chat, maxTurns: number): Agent {
  const { baseUrl, model, price } = chat.connection;
  const warmCache: CacheWarmer = chat.batched ? (_listing, _call, send) => send() : createCacheWarmer();
  const fingerprintParts = [
    SCORING_RULE_VERSION,
    baseUrl,
    chat.serverDetails,
    maxTurns,
    SYSTEM_PROMPT,
    listingText([]),
    TOOLS,
    SKILL_LOADED,
    TOOL_OUTPUT,
  ];
  return {
    name: chat.name,
    model,
    status: chat.status,
    checkServer: chat.checkServer,
    rehearsal: false,
    paid: true,
    stopsAtTarget: true,
    batched: chat.batched ?? false,
    fingerprint: digest(JSON.stringify(fingerprintParts)),
    priceOfTrial(skills) {
      const tokens =
        JSON.stringify([SYSTEM_PROMPT, listingText(toListedSkills(skills)), TOOLS]).length /
        CHARACTERS_PER_TOKEN;
      const turn = priceOfTokens(price, tokens + TYPICAL.input, TYPICAL.output);
      return turn && turn * Math.min(TYPICAL.turns, maxTurns);
    },
    listing: async (skills) =>
      matchListing(
        skills.map((skill) => ({
          ...skill,
          listedAs: skill.name,
          causeOf: () => hiddenCause(skill.source) ?? TOO_LONG,
        })),
        toListedSkills(skills).map(({ name, description }) => ({
          name,
          description: description.slice(0, CLAUDE_ENTRY_LIMIT),
        })),
      ),
    trial({ query, run, skills: offered }, targets) {
      const skills = toListedSkills(offered);
      // These outlive an attempt, so that a retry does not pay for the earlier turns again.
      const context = { system: [SYSTEM_PROMPT, listingText(skills)], tools: TOOLS, watched: [SKILL_TOOL] };
      const conversation = chat.converse(query, context, JSON.stringify([run, targets]));
      const earlierTurns: ReplyEvent[][] = [];
      return async (call) => {
        call.handleTimeout();
        const progress = new TrialProgress(targets);
        const record = (event: ReplyEvent): void => progress.record(event, loadsIn(event, skills));
        for (const event of earlierTurns.flat()) record(event);
        while (earlierTurns.length < maxTurns) {
          const events: ReplyEvent[] = [];
          const stop = new AbortController();
          const onEvent = (event: ReplyEvent): void => {
            events.push(event);
            record(event);
            if (progress.ending) progress.stopSoon(stop);
          };
          onEvent({ type: "reply" });
          const next = (): Promise<ToolCall[] | null> =>
            conversation.next(call, { onEvent, stop: stop.signal });
          let calls: ToolCall[] | null;
          try {
            calls = await warmCache(listingText(skills), call, next);
          } catch (error) {
            return progress.resultAfter(error);
          }
          if (earlierTurns.length === 0 && calls === null && !progress.ending)
            throw new Error("the model's reply was empty");
          if (progress.ending || !calls?.length) return progress.result("answer");
          conversation.addToolResults(calls.map((toolCall) => toolResultFor(toolCall, skills)));
          earlierTurns.push(events);
        }
        return progress.result("turn-limit");
      };
    },
  };
}

/** As Claude Code has it: with `when_to_use`, and without the skills that their authors hide. */
export const toListedSkills = memoizeByObject((skills: readonly OfferedSkill[]): ListedSkill[] =>
  withOverrides(skills)
    .filter(({ source }) => !source?.hiddenBy)
    .map(({ name, description, source }) => ({
      name,
      description: claudeEntry(description, source?.whenToUse),
    })),
);

export function toolResultFor({ id, name, input }: ToolCall, skills: readonly ListedSkill[]): ToolResult {
  if (name !== SKILL_TOOL) return { id, text: TOOL_OUTPUT, failed: false };
  const failed = skillsNamedIn(input, skills).length === 0;
  return { id, text: failed ? "There is no skill of that name." : SKILL_LOADED, failed };
}

function loadsIn(event: ReplyEvent, skills: readonly ListedSkill[]): string[] {
  return event.type === "call" && event.tool === SKILL_TOOL && event.isWhole
    ? skillsNamedIn(event.input, skills)
    : [];
}

function skillsNamedIn(input: unknown, skills: readonly ListedSkill[]): string[] {
  const wanted = skillInput.safeParse(input).data?.skill.trim().replace(/^\//, "");
  return skills.flatMap(({ name }) => (name === wanted ? name : []));
}

/** Parallel first requests would all miss the prompt cache, so a listing's first request goes alone. */
function createCacheWarmer(): CacheWarmer {
  const firstRequests = new Map<string, Promise<unknown>>();
  return async (listing, call, send) => {
    const first = firstRequests.get(listing);
    if (first) await call.untimed(first);
    const reply = send();
    if (!first) firstRequests.set(listing, Promise.allSettled([reply]));
    return reply;
  };
}
