import { InputError } from "../../core/errors.js";
import type { Agent, OfferedSkill } from "../../core/ports.js";
import { matchListing, type ObservedListing } from "../../core/skills/listing.js";
import { digest } from "../../util/digest.js";
import { CHARACTERS_PER_TOKEN, costOf } from "../prices.js";
import { SCORING_RULE_VERSION } from "../trial/progress.js";
import type { StagedSkill } from "./adapter.js";
import { type CapturedRequest, captureRequest, entriesIn } from "./capture.js";
import { SessionCostGuard } from "./cost-guard.js";
import type { Harness } from "./harness.js";
import { type CostOptions, inspect, withStartupTimeout } from "./inspection.js";
import { attemptTrial } from "./trial.js";

/** A guess, for estimates: the turns of a trial, the share of a request that is not cached, and a reply's tokens. */
const TYPICAL = { turns: 2, uncached: 0.25, output: 300, requestBytes: 90_000 };

/** An agent's real program, started once a trial. `first` is a set of skills that it will be offered. */
export async function programAgent(
  harness: Harness,
  first: readonly OfferedSkill[],
  costOptions: CostOptions,
  signal: AbortSignal,
): Promise<Agent> {
  const { adapter, options } = harness;
  const firstSkills = stageSkills(harness, first);
  const { status, capture, model, pricing } = await inspect(harness, firstSkills, costOptions, signal);
  const costGuard = new SessionCostGuard(pricing);
  const inputTokens =
    (capture instanceof Error ? TYPICAL.requestBytes : capture.bytes) / CHARACTERS_PER_TOKEN;
  const firstListing = listingIn(harness, firstSkills, capture);
  const others = firstListing instanceof Error ? [] : firstListing.others;
  const commands = capture instanceof Error ? [] : capture.commands;
  const listings = new Map([[keyOf(first), firstListing]]);
  return {
    name: adapter.name,
    model,
    status: status,
    rehearsal: false,
    paid: true,
    stopsAtTarget: true,
    fingerprint: digest(
      JSON.stringify([
        SCORING_RULE_VERSION,
        status.version,
        status.billing,
        options.server,
        options.command,
        options.maxTurns,
        options.fixture?.digest,
        adapter.inheritedSettings,
        others,
        ...(options.skillOverrides ? [options.skillOverrides] : []),
      ]),
    ),
    priceOfTrial() {
      const usage = {
        input_tokens: 0,
        cache_creation_input_tokens: inputTokens * TYPICAL.uncached,
        cache_read_input_tokens: inputTokens * (1 - TYPICAL.uncached),
        output_tokens: TYPICAL.output,
      };
      return pricing.price && costOf(pricing.price, usage) * Math.min(TYPICAL.turns, options.maxTurns);
    },
    async listing(offered, stop) {
      const skills = stageSkills(harness, offered);
      const key = keyOf(skills);
      const seen =
        listings.get(key) ??
        listingIn(
          harness,
          skills,
          await withStartupTimeout(harness, stop, (deadline) =>
            captureRequest(
              harness,
              { skills, model: adapter.defaultModel ? (model ?? undefined) : options.model },
              deadline,
            ),
          ),
        );
      listings.set(key, seen);
      return seen;
    },
    trial({ query, skills: offered }, targets) {
      const skills = stageSkills(harness, offered);
      const trial = {
        query,
        skills,
        targets,
        model: model ?? undefined,
        others,
        commands,
        inputTokens,
        minimumUsd: 0,
      };
      return (call) => attemptTrial(harness, costGuard, trial, call);
    },
  };
}

function stageSkills({ adapter }: Harness, skills: readonly OfferedSkill[]): StagedSkill[] {
  const places = new Map<string, string>();
  return skills.map(({ name, description, source }) => {
    if (!source) throw new InputError(`The run has no SKILL.md for ${name}. Make a new run.`);
    const skill = { name, description, source };
    // macOS and Windows take two names that differ in case alone for one.
    const place = adapter.placeOf(skill).toLowerCase();
    const other = places.get(place);
    if (other) {
      throw new InputError(
        `${other} and ${name} are both in a folder named ${source.folder}, so they cannot be installed together. Leave one out with --exclude.`,
      );
    }
    places.set(place, name);
    return skill;
  });
}

function keyOf(skills: readonly OfferedSkill[]): string {
  return digest(
    JSON.stringify(
      skills.map(({ name, description, source }) => JSON.stringify([name, description, source])).sort(),
    ),
  );
}

function listingIn(
  { adapter }: Harness,
  skills: readonly StagedSkill[],
  capture: CapturedRequest | Error,
): ObservedListing | Error {
  const entries = entriesIn(adapter, capture, skills);
  if (entries instanceof Error) return entries;
  const expected = skills.map((skill) => ({
    ...skill,
    listedAs: adapter.namesOf(skill)[0],
    causeOf: adapter.explainVisibility.bind(adapter, skill),
  }));
  return matchListing(expected, entries);
}
