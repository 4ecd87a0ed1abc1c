// Makes an agent, a proposer or a drafter of a program's own function.

import { z } from "zod";
import { triggerCase } from "../core/cases/case.js";
import type { Drafter } from "../core/cases/drafts.js";
import { candidatesWanted } from "../core/defaults.js";
import { messageOf, parseInput, RetryableError } from "../core/errors.js";
import type { Agent, Proposer } from "../core/ports.js";
import { plainProposal } from "../core/proposal.js";
import { CUSTOM } from "../core/provider-names.js";
import { namesAndDescriptions } from "../core/skills/offer.js";
import { digest } from "../util/digest.js";
import { memoizeByObject } from "../util/memoize.js";
import type { AgentFunction, DrafterFunction, ProposerFunction } from "./types.js";

const strings = z.array(z.string());

const MOST_DRAFTS = 1000;
const drafts = z
  .array(triggerCase.pick({ shouldTrigger: true, expectedSkill: true }).extend({ query: z.string() }))
  .max(MOST_DRAFTS);

const STALE_CACHE =
  "Some trials came from the cache, which knows the agent function only by its source text. If what it calls has changed, give a new cacheKey, or cache: false.";

/** Too many requests, and Anthropic's "overloaded". */
const BUSY_STATUSES = [429, 529];

const countBySource = new Map<string, number>();

/** Two closures of one source may answer differently, so each gets a number of its own within a process. */
const fingerprintOf = memoizeByObject((agent: AgentFunction) => {
  const source = digest(String(agent));
  const earlier = countBySource.get(source) ?? 0;
  countBySource.set(source, earlier + 1);
  return `${source} ${earlier}`;
});

/** `owner` is the object that the function may be a method of. */
export function functionAgent(agent: AgentFunction, cacheKey?: string, owner?: object): Agent {
  return {
    name: CUSTOM,
    model: null,
    rehearsal: false,
    paid: false,
    stopsAtTarget: false,
    ...(cacheKey === undefined
      ? { fingerprint: fingerprintOf(agent), staleCacheWarning: STALE_CACHE }
      : { fingerprint: digest(cacheKey) }),
    priceOfTrial: () => null,
    trial:
      (request) =>
      async ({ signal }) => {
        try {
          const answer = await agent.call(owner, {
            ...request,
            skills: namesAndDescriptions(request.skills),
            signal,
          });
          return { loaded: parseInput(strings, answer, () => "the agent's answer") };
        } catch (error) {
          throw retryableIfBusy(error);
        }
      },
  };
}

export function functionProposer(proposer: ProposerFunction): Proposer {
  return {
    name: CUSTOM,
    model: null,
    paid: false,
    priceOfProposal: () => null,
    mostCandidates: candidatesWanted,
    propose: async (brief) =>
      plainProposal(
        await ask(
          () => proposer(brief),
          strings,
          () => "the proposer's answer",
        ),
      ),
  };
}

export function functionDrafter(drafter: DrafterFunction): Drafter {
  return {
    name: CUSTOM,
    model: null,
    preferredCounts: { positives: 0, negatives: 0 },
    priceOf: () => null,
    draft: (brief) =>
      ask(
        () => drafter(brief),
        drafts,
        (field) => `the drafter's answer${field && ` at ${field}`}`,
      ),
  };
}

/** The agent does not go through here, since a further `await` would change the released order of its trials. */
async function ask<Answer>(
  call: () => unknown,
  schema: z.ZodType<Answer>,
  place: (field: string) => string,
): Promise<Answer> {
  try {
    return parseInput(schema, await call(), place);
  } catch (error) {
    throw retryableIfBusy(error);
  }
}

/** The errors of Anthropic's and OpenAI's SDKs carry the HTTP status, so a function that uses one need not catch them. */
function retryableIfBusy(error: unknown): unknown {
  return BUSY_STATUSES.includes(Object(error).status) ? new RetryableError(messageOf(error)) : error;
}
