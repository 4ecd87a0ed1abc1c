import { digest } from "../../core/digest.js";
import { InputError } from "../../core/errors.js";
import { type SeenListing, sight } from "../../core/listing.js";
import type { Agent, OfferedSkill } from "../../core/ports.js";
import { CHARACTERS_A_TOKEN, costOf } from "../prices.js";
import { MEASURING_RULE } from "../trial/progress.js";
import { Account } from "./account.js";
import type { StagedSkill } from "./adapter.js";
import { type Capture, captureRequest } from "./capture.js";
import type { Harness } from "./harness.js";
import { inspect, inTime, type Terms } from "./inspection.js";
import { attemptTrial } from "./trial.js";

/** A guess, for estimates: the turns of a trial, the share of a request that is not cached, and a reply's tokens. */
const USUAL = { turns: 2, uncached: 0.25, output: 300, requestBytes: 90_000 };

/** An agent's real program, started once a trial. `first` is a set of skills that it will be offered. */
export async function programAgent(
  harness: Harness,
  first: readonly OfferedSkill[],
  terms: Terms,
  signal: AbortSignal,
): Promise<Agent> {
  const { adapter, setting } = harness;
  const firstSkills = staged(harness, first);
  const { standing, capture, model, tariff } = await inspect(harness, firstSkills, terms, signal);
  const account = new Account(tariff);
  const inputTokens = (capture instanceof Error ? USUAL.requestBytes : capture.bytes) / CHARACTERS_A_TOKEN;
  const firstSeen = listingIn(harness, firstSkills, capture);
  const others = firstSeen instanceof Error ? [] : firstSeen.others;
  const commands = capture instanceof Error ? [] : capture.commands;
  const listings = new Map([[keyOf(first), firstSeen]]);
  return {
    name: adapter.name,
    model,
    standing,
    rehearsal: false,
    paid: true,
    stopsAtTarget: true,
    fingerprint: digest(
      JSON.stringify([
        MEASURING_RULE,
        standing.version,
        standing.billing,
        setting.server,
        setting.command,
        setting.maxTurns,
        setting.fixture?.digest,
        adapter.carried,
        others,
      ]),
    ),
    priceOfTrial() {
      const usage = {
        input_tokens: 0,
        cache_creation_input_tokens: inputTokens * USUAL.uncached,
        cache_read_input_tokens: inputTokens * (1 - USUAL.uncached),
        output_tokens: USUAL.output,
      };
      return tariff.price && costOf(tariff.price, usage) * Math.min(USUAL.turns, setting.maxTurns);
    },
    async listing(offered, stop) {
      const skills = staged(harness, offered);
      const key = keyOf(skills);
      const seen =
        listings.get(key) ??
        listingIn(
          harness,
          skills,
          await inTime(harness, stop, (limited) =>
            captureRequest(
              harness,
              skills,
              limited,
              adapter.defaultModel ? (model ?? undefined) : setting.model,
            ),
          ),
        );
      listings.set(key, seen);
      return seen;
    },
    trial({ query, skills: offered }, targets) {
      const skills = staged(harness, offered);
      const trial = {
        query,
        skills,
        targets,
        model: model ?? undefined,
        others,
        commands,
        inputTokens,
        leastUsd: 0,
      };
      return (call) => attemptTrial(harness, account, trial, call);
    },
  };
}

function staged({ adapter }: Harness, skills: readonly OfferedSkill[]): StagedSkill[] {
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
  capture: Capture | Error,
): SeenListing | Error {
  if (capture instanceof Error) return capture;
  const entries = adapter.entriesIn(capture.text);
  if (entries.length === 0 && skills.some(({ description }) => capture.text.includes(description))) {
    return new Error(
      `this version of ${adapter.product} lists skills in a form that triggerfit does not know`,
    );
  }
  const expected = skills.map((skill) => ({
    ...skill,
    listedAs: adapter.namesOf(skill)[0],
    causeOf: adapter.causeOf.bind(adapter, skill),
  }));
  return sight(expected, entries);
}
